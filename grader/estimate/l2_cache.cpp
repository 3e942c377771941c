#include "estimate/l2_cache.h"

#include "support/rounding.h"

namespace grader::estimate {

L2Cache::Line& L2Cache::line_of(const sim::Region& buffer, uint64_t line) {
  constexpr uint64_t kGroupBytes = uint64_t{kSampling} * kLineBytes;
  auto found = buffers_.find(buffer.id);
  if (found == buffers_.end())
    found =
        buffers_.emplace(buffer.id, sim::ZeroedArray<Line>(buffer.size / kGroupBytes + 1)).first;
  return found->second[line / kSampling];
}

void L2Cache::start_epoch() {
  lines_in_[++epoch_ % kEpochs] = 0;
  double newer_lines = 0;
  for (uint32_t age = 0; age < kEpochs; ++age) {
    newer_lines += lines_in_[(epoch_ - age) % kEpochs];
    miss_by_age_[age] =
        static_cast<float>(card_.l2_miss_chance(newer_lines * kSampling * kLineBytes));
  }
}

void L2Cache::refresh(Line& line, Traffic& traffic) {
  const uint32_t age = epoch_ - line.used;
  const float miss = age < kEpochs ? miss_by_age_[age] : 1;
  if (age < kEpochs) --lines_in_[line.used % kEpochs];
  if (miss > 0) line = {.present = line.present, .doubt = miss};
  traffic.dram_lines += kSampling * miss;
  line.used = epoch_;
  if (++lines_in_[epoch_ % kEpochs] >= kLinesPerEpoch) start_epoch();
}

// Of bytes within one sector.
void L2Cache::touch(const sim::Region& buffer, uint64_t offset, uint32_t bytes, AccessKind kind,
                    Traffic& traffic) {
  Line& line = line_of(buffer, offset / kLineBytes);
  if (line.used != epoch_) refresh(line, traffic);
  const uint32_t sector = offset % kLineBytes / kSectorBytes;
  const uint8_t bit = 1U << sector;
  const double chance = kSampling * ((line.present & bit) != 0 ? line.doubt : 1);
  // What is written is written back when it is evicted, which is as often as it misses.
  if (kind != AccessKind::kLoad && (line.dirty & bit) == 0)
    traffic.dram_written_sectors += kSampling * line.doubt;
  if (kind != AccessKind::kLoad && line.dirty == 0)
    traffic.dram_written_lines += kSampling * line.doubt;
  if (kind != AccessKind::kLoad) line.dirty |= bit;

  // A store needs the rest of its sector from DRAM, unless other stores supply that in time.
  uint8_t& unfilled = line.unfilled_bytes[sector];
  if ((line.refetched & bit) == 0) {
    traffic.dram_read_sectors += kind == AccessKind::kStore ? kSampling * line.doubt : chance;
    unfilled = kind == AccessKind::kStore ? kSectorBytes : 0;
    line.refetched |= bit;
    line.present |= bit;
  }
  if (kind != AccessKind::kStore || unfilled == 0) return;
  unfilled -= std::min<uint32_t>(unfilled, bytes);
  if (unfilled == 0) traffic.dram_read_sectors -= kSampling * line.doubt;
}

void L2Cache::sweep(const sim::Region& buffer, uint64_t offset, uint64_t bytes, AccessKind kind,
                    Traffic& traffic) {
  const uint64_t end = offset + bytes;
  while (offset < end) {
    const bool followed = is_followed(offset / kLineBytes);
    const uint64_t next =
        std::min(end, rounded_up(offset + 1, followed ? kSectorBytes : kLineBytes));
    if (followed) touch(buffer, offset, next - offset, kind, traffic);
    offset = next;
  }
}

void L2Cache::access(const sim::Access& access, Traffic& traffic) {
  const sim::Pattern& pattern = *access.pattern;
  if (pattern.contiguous)
    return sweep(*access.region, access.offset, pattern.span, access.op->kind, traffic);
  if (pattern.span <= kLineBytes && !is_followed(access.offset / kLineBytes) &&
      !is_followed((access.offset + pattern.span - 1) / kLineBytes))
    return;
  sim::for_each_lane(pattern.lanes, [&](int lane) {
    const uint64_t offset = access.offset + pattern.offsets[lane];
    if (is_followed(offset / kLineBytes))
      touch(*access.region, offset, pattern.bytes, access.op->kind, traffic);
  });
}

}  // namespace grader::estimate
