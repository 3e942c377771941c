#include "report/estimate.h"

#include <algorithm>

namespace grader {

Limiter Estimate::limit() const {
  return static_cast<Limiter>(std::max_element(bounds.begin(), bounds.end()) - bounds.begin());
}

double Estimate::utilisation(Limiter resource) const {
  return microseconds > 0 ? std::min(bounds[resource] / microseconds, 1.0) : 0;
}

Estimate& Estimate::operator+=(const Estimate& other) {
  card = other.card;
  microseconds += other.microseconds;
  for (size_t limit = 0; limit < kLimiters; ++limit) bounds[limit] += other.bounds[limit];
  l1 = {l1.hits + other.l1.hits, l1.lookups + other.l1.lookups};
  l2 = {l2.hits + other.l2.hits, l2.lookups + other.l2.lookups};
  dram_bytes += other.dram_bytes;
  dram_bytes_per_microsecond = other.dram_bytes_per_microsecond;
  if (other.flops >= flops) flops_per_microsecond = other.flops_per_microsecond;
  flops += other.flops;
  card_share = std::max(card_share, other.card_share);
  for (const LineTime& line : other.lines) {
    auto place = std::ranges::lower_bound(lines, line.where, {}, &LineTime::where);
    if (place == lines.end() || place->where != line.where)
      place = lines.insert(place, {line.where});
    place->microseconds += line.microseconds;
  }
  return *this;
}

}  // namespace grader
