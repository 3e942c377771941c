#include "analysis/request_counter.h"

#include <cmath>

namespace grader::analysis {
namespace {

constexpr size_t kTracedRequests = 64;

MemoryCounts& counts_for(Counts& counts, MemorySpace space, AccessKind kind) {
  if (space == MemorySpace::kLocal) return counts.local;
  if (space == MemorySpace::kConstant) return counts.constant;
  if (space == MemorySpace::kTexture) return counts.texture;
  const bool shared = space == MemorySpace::kShared;
  if (kind == AccessKind::kLoad) return shared ? counts.shared_load : counts.global_load;
  if (kind == AccessKind::kStore) return shared ? counts.shared_store : counts.global_store;
  return shared ? counts.shared_atomic : counts.global_atomic;
}

uint32_t phase_mask_of(MemorySpace space, Profile profile) {
  if (space == MemorySpace::kShared) return 3;
  if (space == MemorySpace::kLocal || space == MemorySpace::kConstant) return 0;
  return profile == Profile::kModern ? 31 : 255;
}

// The GPUs of the older profiles ran other machine code. Local arrays are counted as written.
bool follows_machine_code(MemorySpace space, Profile profile) {
  return profile == Profile::kModern &&
         (space == MemorySpace::kShared || space == MemorySpace::kGlobal);
}

// How far before the access's own address the widened request starts.
uint32_t lead_of(const sim::Access& access, uint32_t bytes) {
  return bytes > access.op->bytes() ? access.offset & (bytes - 1) : 0;
}

}  // namespace

RequestCounter::Tally& RequestCounter::tally_of(const sim::Access& access) {
  if (by_op_.size() <= access.op->index) by_op_.resize(access.op->index + 1);
  Tally*& first = by_op_[access.op->index];
  for (Tally* tally = first; tally != nullptr; tally = tally->next) {
    if (tally->site == access.site && tally->space == access.space) return *tally;
  }
  first = &tallies_.emplace_back(Tally{
      .site = access.site,
      .space = access.space,
      .op = access.op,
      .bytes =
          std::max(access.op->bytes(), follows_machine_code(access.space, context_.options.profile)
                                           ? access.op->widened_bytes
                                           : 0),
      .phase_mask = phase_mask_of(access.space, context_.options.profile),
      .next = first});
  return *first;
}

AccessCost RequestCounter::cost_of(const sim::Access& access, const Tally& tally, uint32_t start) {
  const sim::Pattern& pattern = *access.pattern;
  const uint32_t phase = start & tally.phase_mask;
  const uint64_t key = uint64_t{pattern.index} << 24 | phase << 16 | tally.bytes << 8 |
                       static_cast<uint32_t>(access.space) << 4 |
                       static_cast<uint32_t>(access.op->kind);
  KnownCost& known = known_[key * 0x9e3779b97f4a7c15 >> 52];
  if (known.key == key) return known.cost;

  LaneAddresses lanes{.lanes = pattern.lanes, .bytes = tally.bytes};
  for (int lane = 0; lane < sim::kLanes; ++lane)
    lanes.addresses[lane] = phase + pattern.offsets[lane];
  known.key = key;
  const Profile profile = context_.options.profile;
  if (access.space == MemorySpace::kShared)
    return known.cost = shared_cost(lanes, access.op->kind, profile);
  if (access.space == MemorySpace::kConstant) return known.cost = constant_cost(lanes);
  if (access.space != MemorySpace::kLocal) return known.cost = global_cost(lanes, profile);
  return known.cost = {1, 1};
}

void RequestCounter::keep_example(const sim::Access& access, Tally& tally, AccessCost cost) {
  const uint32_t waste = cost.cost - cost.ideal;
  tally.worst_waste = std::max(tally.worst_waste, waste);
  LineReport& line = context_.line(access.site);
  std::optional<WarpAccess>& worst =
      access.space == MemorySpace::kShared ? line.worst_shared : line.worst_global;
  const bool is_worst = waste > (worst ? worst->cost - worst->ideal_cost : 0) &&
                        access.space != MemorySpace::kConstant;
  const bool traced = context_.options.trace && line.trace.size() < kTracedRequests;
  if (access.region == nullptr || (!is_worst && !traced)) return;

  WarpAccess example{.space = access.space,
                     .kind = access.op->kind,
                     .variable = access.region->name,
                     .block = context_.block_of(*access.warp),
                     .warp = access.warp->index,
                     .lanes = access.pattern->lanes,
                     .bytes_per_lane = tally.bytes,
                     .cost = cost.cost,
                     .ideal_cost = cost.ideal};
  sim::for_each_lane(example.lanes, [&](int lane) {
    example.offsets[lane] = static_cast<int64_t>(access.offset + access.pattern->offsets[lane]) -
                            lead_of(access, tally.bytes);
  });
  if (is_worst) worst = example;
  if (traced) line.trace.push_back(std::move(example));
}

void RequestCounter::on_request(const sim::Access& access) {
  Tally* tally = access.op->index < by_op_.size() ? by_op_[access.op->index] : nullptr;
  if (tally == nullptr || tally->site != access.site || tally->space != access.space) [[unlikely]] {
    tally = &tally_of(access);
  }
  tally->lanes += access.pattern->lane_count;
  const uint32_t start = static_cast<uint32_t>(access.offset) - lead_of(access, tally->bytes);
  const uint32_t phase = start & tally->phase_mask;
  if (tally->pattern != access.pattern) {
    tally->pattern = access.pattern;
    tally->known_phases = 0;
  }
  AccessCost& cost = tally->costs[phase % 32];
  if (tally->phase_mask > 31 || !sim::has_lane(tally->known_phases, static_cast<int>(phase))) {
    cost = cost_of(access, *tally, start);
    tally->known_phases |= 1U << phase % 32;
  }
  tally->counts.requests += access.continues ? 0 : 1;
  tally->counts.cost += cost.cost;
  tally->counts.ideal_cost += cost.ideal;
  if (cost.cost - cost.ideal > tally->worst_waste || context_.options.trace) [[unlikely]] {
    if (access.op->counted &&
        !(access.op->is_absorbed && follows_machine_code(access.space, context_.options.profile)))
      keep_example(access, *tally, cost);
  }
}

void RequestCounter::RepeatedSeries::settle() {
  for (const auto& [tally, counts] : additions) {
    tally->lanes += repeats * lanes;
    tally->counts +=
        {repeats * counts.requests, repeats * counts.cost, repeats * counts.ideal_cost};
  }
  additions.clear();
  pattern = nullptr;
  repeats = 0;
}

void RequestCounter::on_request_series(const sim::Access& first) {
  Tally& leader = tally_of(first);
  RepeatedSeries& series = leader.series;
  const uint32_t phase = first.offset & leader.phase_mask;
  if (series.pattern == first.pattern && series.phase == phase) {
    ++series.repeats;
    return;
  }
  series.settle();
  first.for_each_in_series([&](const sim::Access& access) {
    Tally& tally = tally_of(access);
    const MemoryCounts before = tally.counts;
    on_request(access);
    series.additions.push_back(
        {&tally,
         {tally.counts.requests - before.requests, tally.counts.cost - before.cost,
          tally.counts.ideal_cost - before.ideal_cost}});
  });
  series.pattern = first.pattern;
  series.phase = phase;
  series.lanes = first.pattern->lane_count;
}

void RequestCounter::on_patterns_expiring() {
  std::ranges::fill(known_, KnownCost{});
  for (Tally& tally : tallies_) tally.pattern = tally.series.pattern = nullptr;
}

void RequestCounter::finish() {
  for (Tally& tally : tallies_) tally.series.settle();
  for (Tally& tally : tallies_) {
    context_.operation_counts.push_back({tally.op, tally.space, tally.counts});
    if (!tally.op->counted) continue;
    if (follows_machine_code(tally.space, context_.options.profile)) {
      const double share = context_.machine_runs->issued_share(*tally.op);
      for (uint64_t* count : {&tally.counts.requests, &tally.counts.cost, &tally.counts.ideal_cost})
        *count = std::llround(share * static_cast<double>(*count));
    }
    tally.counts.accesses = tally.lanes * tally.op->elements;
    tally.counts.bytes = tally.lanes * tally.op->bytes();
    counts_for(context_.line(tally.site).counts, tally.space, tally.op->kind) += tally.counts;
  }
}

}  // namespace grader::analysis
