#include "analysis/race_check.h"

#include <algorithm>

#include "support/ranges.h"

namespace grader::analysis {
namespace {

// In global memory, volatile is how older code signals between blocks. In shared memory it is how
// older code hides a missing __syncwarp, so there a volatile read counts only if it waits.
Use use_of(const sim::Access& access) {
  const sim::MemoryOp& op = *access.op;
  if (op.kind != AccessKind::kLoad)
    return op.is_strong || op.is_volatile ? Use::kStrongWrite : Use::kWrite;
  const bool signals = op.is_volatile && (op.polls || access.space != MemorySpace::kShared);
  return op.is_strong || signals ? Use::kStrongRead : Use::kRead;
}

Cause cause_of_race(const Moment& earlier, const Moment& later) {
  if (earlier.block != later.block) return Cause::kRaceBetweenBlocks;
  return earlier.warp == later.warp ? Cause::kRaceWithinWarp : Cause::kRaceBetweenWarps;
}

}  // namespace

bool RaceCheck::Watched::can_defer_reads(const sim::Region& region) const {
  // Enough for one pass over a buffer, whose list is then smaller than its shadow would be.
  return !shadow.is_written() && shadow.deferred_reads() < (1 << 17) + region.size / 64;
}

RaceCheck::Watched& RaceCheck::watch(Domain& domain, const sim::Region& region) {
  if (domain.regions.size() <= region.id) domain.regions.resize(region.id + 1);
  std::unique_ptr<Watched>& watched = domain.regions[region.id];
  if (!watched) watched = std::make_unique<Watched>(Watched{Shadow(region.size)});
  return *watched;
}

void RaceCheck::on_access(const sim::Access& access) {
  const bool shared = access.space == MemorySpace::kShared;
  Domain& domain = shared ? shared_[access.warp->block->slot] : global_;
  const uint32_t id = access.region->id;
  Watched& watched = id < domain.regions.size() && domain.regions[id]
                         ? *domain.regions[id]
                         : watch(domain, *access.region);
  const Use use = use_of(access);
  const Stamp stamp = domain.stamps.stamp(access, use, order_.now());
  const uint64_t end = access.offset + access.pattern->span;
  if (!shared && (use == Use::kRead || use == Use::kWrite)) {
    Footprint& touched = watched.touched[use == Use::kWrite ? 1 : 0];
    touched.begin = std::min(touched.begin, access.region->address + access.offset);
    touched.end = std::max(touched.end, access.region->address + end);
  }
  if (use == Use::kRead) {
    watched.note_read(access, access.offset);
    if (watched.can_defer_reads(*access.region)) {
      return watched.shadow.defer_read(access, stamp, domain.stamps.ordered());
    }
  }
  check(domain, watched, access, use, stamp);
}

void RaceCheck::on_access_series(const sim::Access& first) {
  Domain& domain = shared_[first.warp->block->slot];
  Watched& watched = watch(domain, *first.region);
  if (!watched.can_defer_reads(*first.region)) return LaunchCheck::on_access_series(first);
  const sim::LoadSeries& series = *first.op->series;
  watched.note_read(first, first.offset + series.loads.back()->distance);
  const Stamp stamp = domain.stamps.stamp(first, Use::kRead, order_.now());
  watched.shadow.defer_read(first, stamp, domain.stamps.ordered(), &series);
}

[[gnu::noinline]] void RaceCheck::check(Domain& domain, Watched& watched, const sim::Access& access,
                                        Use use, Stamp stamp) {
  const sim::MemoryOp& op = *access.op;
  if (use == Use::kStrongRead || (op.kind == AccessKind::kAtomic && !access.blind))
    order_.acquire(access);
  if (op.kind == AccessKind::kAtomic && !op.accumulates && watched.reader == access.warp &&
      access.offset < watched.read_end &&
      watched.read_start < access.offset + access.pattern->span) {
    peeking_reads_.insert(watched.read_site);
  }
  watched.shadow.visit(access, use, stamp, domain.stamps.ordered(), suspects_);
  for (const Suspect& suspect : suspects_) {
    const AccessRecord& earlier = domain.stamps.record(suspect.earlier);
    const int earlier_lane = static_cast<int>(suspect.earlier % 32);
    if (order_.ordered(earlier.moment, earlier_lane, *access.warp, suspect.lane) ||
        was_observed(domain, watched, access, suspect) ||
        is_harmless(domain, access, suspect, stamp + suspect.lane)) {
      continue;
    }
    const Conflict conflict{earlier,       domain.stamps.record(stamp),
                            earlier_lane,  suspect.lane,
                            access.region, suspect.offset};
    if (use == Use::kRead && earlier.op->kind == AccessKind::kAtomic) {
      reads_against_atomics_.try_emplace({access.site, earlier.site}, conflict);
    } else if (suspect.earlier_use == Use::kRead && op.kind == AccessKind::kAtomic) {
      reads_against_atomics_.try_emplace({earlier.site, access.site}, conflict);
    } else {
      report(conflict);
    }
  }
  suspects_.clear();
  if (use != Use::kStrongWrite) return;
  order_.release(access);
  // Lanes that update one address do so in turn, and each sees what those before it published.
  if (op.kind == AccessKind::kAtomic && !access.blind && !access.pattern->ascending)
    order_.acquire(access);
}

// Atomics on one address happen in one order. A thread that has read the address after an atomic,
// as the last block does with its ticket, comes after that atomic.
bool RaceCheck::was_observed(const Domain& domain, const Watched& watched,
                             const sim::Access& access, const Suspect& suspect) const {
  if (suspect.earlier_use != Use::kStrongWrite) return false;
  const auto observes = [&](Use use) {
    const Stamp later = watched.shadow.latest(use, suspect.offset);
    if (later <= suspect.earlier) return false;
    const AccessRecord& record = domain.stamps.record(later);
    return record.op->kind != AccessKind::kStore && !record.blind &&
           order_.ordered(record.moment, static_cast<int>(later % 32), *access.warp, suspect.lane);
  };
  return observes(Use::kStrongWrite) || observes(Use::kStrongRead);
}

// Threads may all store one value, and each may then read it back.
bool RaceCheck::is_harmless(Domain& domain, const sim::Access& access, const Suspect& suspect,
                            Stamp stamp) {
  const StampBook& stamps = domain.stamps;
  const AccessRecord& earlier = stamps.record(suspect.earlier);
  const auto block = static_cast<uint32_t>(access.warp->block->index);
  const uint64_t address = access.region->address + suspect.offset;
  if (access.op->kind == AccessKind::kLoad) {
    const std::span<const Stamp> writers = domain.agreeing_writers[block].of(address);
    return std::any_of(writers.rbegin(), writers.rend(), [&](Stamp writer) {
      return order_.ordered(stamps.record(writer).moment, static_cast<int>(writer % 32),
                            *access.warp, suspect.lane);
    });
  }
  if (access.op->kind != AccessKind::kStore || sim::has_lane(access.changed, suspect.lane))
    return false;
  if (earlier.op->kind == AccessKind::kLoad) {
    return std::ranges::any_of(suspects_, [&](const Suspect& other) {
      return other.offset == suspect.offset && writes(other.earlier_use);
    });
  }
  if (earlier.op->kind != AccessKind::kStore) return false;
  if (includes(block_in_slot_, earlier.moment.block))
    domain.agreeing_writers[earlier.moment.block].add(address, suspect.earlier);
  domain.agreeing_writers[block].add(address, stamp);
  return true;
}

Actor RaceCheck::actor_of(const AccessRecord& record, uint32_t lane) const {
  return context_.findings.thread(record.moment.block, record.moment.warp * sim::kLanes + lane,
                                  record.op->kind, record.site);
}

void RaceCheck::report(const Conflict& conflict) {
  sim::LaunchFindings& findings = context_.findings;
  const AccessRecord &earlier = conflict.earlier, &later = conflict.later;
  if (!findings.is_new(FindingKind::kRace, earlier.site, later.site)) return;
  const sim::Region& region = *conflict.region;
  findings.add(
      earlier.site, later.site,
      {.cause = cause_of_race(earlier.moment, later.moment),
       .actor = actor_of(earlier, conflict.earlier_lane),
       .other_actor = actor_of(later, conflict.later_lane),
       .place = region.place_of(region.address + conflict.offset, earlier.op->element_bytes)});
}

void RaceCheck::on_patterns_expiring() {
  const auto record_reads = [](Domain& domain) {
    for (const auto& watched : domain.regions) {
      if (watched) watched->shadow.record_deferred_reads();
    }
  };
  record_reads(global_);
  std::ranges::for_each(shared_, record_reads);
}

void RaceCheck::forget_shared(const sim::ThreadBlock& block) {
  Domain& domain = shared_[block.slot];
  domain.stamps.barrier(block);
  if (domain.stamps.is_half_used()) domain = {StampBook(true)};
  for (const auto& watched : domain.regions) {
    if (watched) watched->shadow.forget();
  }
  domain.agreeing_writers.clear();
}

void RaceCheck::on_block_start(const sim::ThreadBlock& block) {
  while (shared_.size() <= block.slot) shared_.push_back({StampBook(true)});
  block_in_slot_.resize(shared_.size(), UINT32_MAX);
  block_in_slot_[block.slot] = block.index;
  order_.start_block(block);
  forget_shared(block);
}

void RaceCheck::on_block_end(const sim::ThreadBlock& block) {
  block_in_slot_[block.slot] = UINT32_MAX;
  global_.agreeing_writers.erase(block.index);
}

void RaceCheck::on_barrier(const sim::ThreadBlock& block, sim::Site /*site*/, uint32_t warps) {
  order_.barrier(block, warps);
  if ((block.live_warps & ~warps) != 0) return;
  global_.stamps.barrier(block);
  forget_shared(block);
}

void RaceCheck::on_warp_sync(const sim::Warp& warp, sim::LaneMask lanes) {
  order_.warp_sync(warp, lanes);
  if (lanes != warp.live) return;
  global_.stamps.warp_sync(warp);
  shared_[warp.block->slot].stamps.warp_sync(warp);
}

void RaceCheck::on_fence(const sim::Warp& warp, bool block_scope) {
  order_.fence(warp, block_scope);
}

void RaceCheck::finish() {
  for (const auto& [key, conflict] : reads_against_atomics_) {
    if (!peeking_reads_.contains(key.first)) report(conflict);
  }
}

std::optional<Actor> RaceCheck::last_writer(const sim::Region& buffer, uint64_t offset) const {
  if (buffer.id >= global_.regions.size() || !global_.regions[buffer.id]) return {};
  const Shadow& shadow = global_.regions[buffer.id]->shadow;
  const Stamp stamp =
      std::max(shadow.latest(Use::kWrite, offset), shadow.latest(Use::kStrongWrite, offset));
  if (stamp == 0) return {};
  return actor_of(global_.stamps.record(stamp), stamp % 32);
}

std::vector<Footprint> RaceCheck::footprints() const {
  std::vector<Footprint> footprints;
  for (const auto& watched : global_.regions) {
    if (!watched) continue;
    std::ranges::copy_if(watched->touched, std::back_inserter(footprints),
                         [](const Footprint& touched) { return touched.begin < touched.end; });
  }
  return footprints;
}

}  // namespace grader::analysis
