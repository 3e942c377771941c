// Under another schedule, finds the few atomic and volatile accesses to one element that best show
// how the order of warps mattered: who read, who wrote, and who overwrote.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "analysis/launch_check.h"

namespace grader::analysis {

class InterleavingLog final : public LaunchCheck {
 public:
  explicit InterleavingLog(LaunchContext& context) : context_(context) {}

  void on_exchange(const sim::Exchange& exchange) override;

 private:
  using Deed = Interleaving::Deed;
  // How well an interleaving explains a wrong result.
  enum class Worth : uint8_t {
    kNone,
    kOrderOfUpdates,
    kEarlyRead,
    kFailedSwap,
    kMissedStore,
    kLostStore
  };

  struct Event {
    uint64_t block = 0;
    uint32_t thread = 0;
    sim::Site site = sim::kNoSite;
    Deed deed = Deed::kReads;
    uint64_t bits = 0, number = 0;

    [[nodiscard]] uint64_t author() const { return block * 1024 + thread; }
  };
  struct Element {
    std::optional<Event> change, held;          // The latest of each.
    std::optional<Event> first_read;            // Since that change.
    std::unordered_map<uint64_t, Event> reads;  // Each thread's latest, until it writes.
  };

  void on_read(Element& element, const Event& event, const sim::Exchange& exchange);
  void on_change(Element& element, Event event, const sim::Exchange& exchange);
  void offer(Worth worth, const std::vector<Event>& events, const sim::Exchange& exchange);

  LaunchContext& context_;
  std::unordered_map<uint64_t, Element> elements_;
  std::unordered_set<const sim::Region*> floats_;
  uint64_t events_ = 0;
  Worth best_ = Worth::kNone;
};

}  // namespace grader::analysis
