// Tells a result that kernels made from one that the host computed, by where its values were first
// seen: crossing to the device, or coming back.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/context.h"

namespace grader {

class Provenance final : public host::TransferWatcher {
 public:
  void note(Source source, std::string_view bytes) override;
  uint64_t note_changes(Source source, uint64_t address, std::string_view bytes) override;

  // True when most of the values in `result` that the caller did not supply either reached the
  // device before any came back, or never came back at all.
  [[nodiscard]] bool made_by_host(std::string_view result) const;
  // The words, sorted and distinct, that the host gave the device and had from neither the caller
  // nor the device.
  [[nodiscard]] std::vector<uint32_t> own_uploads() const;

  // True when these bytes went to the device, or came from it, in this order.
  [[nodiscard]] bool crossed_in_order(std::string_view array) const;

 private:
  struct Entry {
    Source source;
    std::string bytes;
  };
  std::vector<Entry> entries_;
  bool uploads_are_the_callers_ = true;
  std::map<uint64_t, std::string> last_looks_;  // By address.
};

}  // namespace grader
