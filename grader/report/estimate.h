// How long a card would take, and why. It is a model's figure: no mark depends on it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "report/finding.h"

namespace grader {

// What can decide a launch's time.
enum class Limiter : uint8_t {
  kIssue,
  kFp32,
  kInteger,
  kFp64,
  kSpecialFunction,
  kTensor,
  kSharedMemory,
  kL1,
  kConstant,
  kL2,
  kDram,
  kAtomics,
  kBlockLaunch,
  kLatency,
  kLaunchOverhead,
  kTransfers,  // Only of a host function.
};
constexpr size_t kLimiters = static_cast<size_t>(Limiter::kTransfers) + 1;

template <class T>
struct ByLimiter : std::array<T, kLimiters> {
  using std::array<T, kLimiters>::operator[];
  T& operator[](Limiter limit) { return (*this)[static_cast<size_t>(limit)]; }
  const T& operator[](Limiter limit) const { return (*this)[static_cast<size_t>(limit)]; }
};

struct HitCount {
  double hits = 0, lookups = 0;  // In sectors.

  [[nodiscard]] double rate() const { return lookups > 0 ? hits / lookups : 0; }
};

struct LineTime {
  SourceLine where;
  double microseconds = 0;
};

// Of one launch, or the sum of several.
struct Estimate {
  std::string card;
  double microseconds = 0;     // As two events round the launch would give it.
  ByLimiter<double> bounds{};  // The microseconds that each alone would need.
  HitCount l1, l2;
  double dram_bytes = 0, flops = 0;
  double dram_bytes_per_microsecond = 0, flops_per_microsecond = 0;  // The roofline's two ceilings.
  double card_share = 0;        // Of its scarcest resource; another stream can use the rest.
  std::vector<LineTime> lines;  // By file and line. They share all the time but the overheads.

  [[nodiscard]] Limiter limit() const;
  [[nodiscard]] double running_microseconds() const {
    return microseconds - bounds[Limiter::kLaunchOverhead];
  }
  [[nodiscard]] double utilisation(Limiter resource) const;
  Estimate& operator+=(const Estimate& other);
};

// An answer's estimate at the size of its exercise's benchmark.
struct Speed {
  std::string case_name;
  std::optional<Estimate> estimate;
  std::string failure;  // Why there is none.
  std::optional<double> reference_microseconds;
  std::optional<double> best_microseconds;  // The learner's, before this one.
};

}  // namespace grader
