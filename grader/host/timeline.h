// A program's time with a card in place of the simulator. The host's own code takes its real time,
// calls take what the card's file says, and work runs when its stream and an engine are free.
#pragma once

#include <array>
#include <map>

#include "estimate/card.h"
#include "host/connection.h"
#include "report/timeline.h"

namespace grader::host {

// What a piece of work asks of the device.
struct Job {
  Engine engine = Engine::kCompute;
  double microseconds = 0;  // Without the overhead that all such work has.
  double share = 1;         // Of its engine.
  bool holds_host = false;
};

enum class Clock : uint8_t {
  kCard,
  kCardAlone,  // Without the host's own code, and so the same in every run.
  kReal,       // Nothing takes time but what really does, the simulator included.
};

class Timeline {
 public:
  Timeline(estimate::Card card, Clock clock) : card_(std::move(card)), clock_(clock) {}

  [[nodiscard]] const estimate::Card& card() const { return card_; }
  [[nodiscard]] bool is_real() const { return clock_ == Clock::kReal; }
  [[nodiscard]] double now() const { return now_; }

  void begin_call(const Call& call);
  void spend(double microseconds);
  // Returns when the job ends, given when its stream is `ready`.
  double run(const Job& job, const std::string& name, uint64_t stream, double ready);
  void wait_until(double time);
  void wait_for_all() { wait_until(all_done_); }

  ProgramTimeline finish();

 private:
  struct Booking {
    double start, share;
  };
  using Bookings = std::multimap<double, Booking>;  // By their ends.

  void note(Span span);
  void retire_until(double time);

  estimate::Card card_;
  Clock clock_;
  double now_ = 0, all_done_ = 0;
  std::string call_;
  bool continues_call_ = false;
  std::array<Bookings, kEngines> bookings_;
  std::map<double, double> busy_;  // Stretches of any work that may still grow: ends by starts.
  std::map<uint64_t, uint32_t> stream_numbers_{{0, 0}};
  ProgramTimeline report_;
};

}  // namespace grader::host
