#include "estimate/sampled_dram.h"

#include <map>

namespace grader::estimate {
namespace {

// Fewer visits than this are the overlap of neighbouring blocks, which run close together.
constexpr double kLeastReturns = 4;

struct BufferTotal {
  double size = 0, read_bytes = 0, written_bytes = 0, line_bytes = 0, stored_bytes = 0;
};

}  // namespace

void extrapolate_dram(const std::vector<BufferUse>& uses, double waves, const Card& card) {
  std::map<uint32_t, BufferTotal> buffers;
  for (const BufferUse& use : uses) {
    Traffic* const traffic = use.traffic;
    BufferTotal& total = buffers[use.buffer];
    total.size = std::max(use.size, 1.0);
    total.read_bytes += kSectorBytes * traffic->dram_read_sectors;
    total.written_bytes += kSectorBytes * traffic->dram_written_sectors;
    total.line_bytes += kLineBytes * traffic->dram_lines;
    total.stored_bytes += use.stored_bytes;
  }
  const auto miss_after = [&](double share_of_launch) {
    double bytes = 0;
    for (const auto& [id, buffer] : buffers)
      bytes += std::min(share_of_launch * buffer.line_bytes, buffer.size);
    return card.l2_miss_chance(bytes);
  };
  for (const BufferUse& use : uses) {
    Traffic* const traffic = use.traffic;
    const BufferTotal& buffer = buffers[use.buffer];
    const double visits =
        std::max(1.0, std::max(buffer.read_bytes, buffer.written_bytes) / buffer.size);
    // Blocks that run together share what they fetch.
    const double returns = visits < kLeastReturns ? 0 : std::min(visits, std::max(waves, 1.0)) - 1;
    const double misses = miss_after(1) + returns * miss_after(1 / visits);
    const bool others_fill_its_sectors =
        use.stored_bytes > 0 && buffer.stored_bytes > 0.9 * buffer.size;
    traffic->dram_read_sectors *= others_fill_its_sectors ? 0 : misses / visits;
    traffic->dram_written_sectors *= misses / visits;
    for (double* lines : {&traffic->dram_lines, &traffic->dram_written_lines})
      *lines *= misses / std::max(1.0, buffer.line_bytes / buffer.size);
  }
}

}  // namespace grader::estimate
