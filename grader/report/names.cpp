#include "report/names.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace grader {
namespace {

using namespace std::string_view_literals;

// Each in the order of its enumeration.
constexpr std::array kFindingKinds = {
    "out-of-bounds"sv,      "misaligned"sv,  "invalid-pointer"sv, "uninitialized"sv, "race"sv,
    "barrier-divergence"sv, "deadlock"sv,    "invalid-launch"sv,  "api-error"sv,     "leak"sv,
    "wrong-result"sv,       "unsupported"sv, "over-limit"sv,      "assertion"sv};
constexpr std::array kSeverities = {"error"sv, "warning"sv};
constexpr std::array kProfiles = {"modern"sv, "gt200"sv, "g80"sv};
constexpr std::array kStatuses = {"passed"sv,     "failed"sv,  "compile-error"sv,
                                  "over-limit"sv, "missing"sv, "not-graded"sv};
constexpr std::array kCaseKinds = {"small"sv, "large"sv, "scored"sv, "benchmark"sv};
constexpr std::array kLimiterNames = {
    "issue"sv,    "fp32"sv,          "integer"sv,      "fp64"sv,     "special-functions"sv,
    "tensor"sv,   "shared-memory"sv, "l1"sv,           "constant"sv, "l2"sv,
    "dram"sv,     "atomics"sv,       "block-launch"sv, "latency"sv,  "launch-overhead"sv,
    "transfers"sv};
constexpr std::array kSchedules = {"default"sv, "interleaved"sv, "reversed"sv, "stalled"sv,
                                   "delayed"sv, "apart"sv,       "random"sv};

bool is_numbered(Schedule::Kind kind) {
  return kind == Schedule::Kind::kStalled || kind == Schedule::Kind::kRandom;
}

template <class Enum, size_t N>
std::optional<Enum> find(const std::array<std::string_view, N>& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(FindingKind kind) { return kFindingKinds.at(static_cast<size_t>(kind)); }
std::string_view name_of(Severity severity) {
  return kSeverities.at(static_cast<size_t>(severity));
}
std::string_view name_of(Profile profile) { return kProfiles.at(static_cast<size_t>(profile)); }
std::string_view name_of(Status status) { return kStatuses.at(static_cast<size_t>(status)); }
std::string_view name_of(CaseKind kind) { return kCaseKinds.at(static_cast<size_t>(kind)); }
std::string_view name_of(Limiter limiter) { return kLimiterNames.at(static_cast<size_t>(limiter)); }

std::string name_of(const Schedule& schedule) {
  const std::string name(kSchedules.at(static_cast<size_t>(schedule.kind)));
  return is_numbered(schedule.kind) ? name + ':' + std::to_string(schedule.number) : name;
}

std::optional<Schedule> schedule_named(std::string_view name) {
  const size_t colon = name.find(':');
  const auto kind = find<Schedule::Kind>(kSchedules, name.substr(0, colon));
  if (!kind) return std::nullopt;
  if (colon == std::string_view::npos) return Schedule{*kind};
  const uint32_t number = parse_number<uint32_t>(name.substr(colon + 1)).value_or(0);
  if (!is_numbered(*kind) || number == 0) return std::nullopt;
  return Schedule{*kind, number};
}

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  return find<FindingKind>(kFindingKinds, name);
}

std::optional<Profile> profile_named(std::string_view name) {
  return find<Profile>(kProfiles, name);
}
std::optional<Status> status_named(std::string_view name) { return find<Status>(kStatuses, name); }

}  // namespace grader
