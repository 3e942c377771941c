// The spelling of each enumeration in JSON, on the command line and in a course's files.
#pragma once

#include <optional>
#include <string_view>

#include "report/exercise_result.h"

namespace grader {

std::string_view name_of(FindingKind kind);
std::string_view name_of(Severity severity);
std::string_view name_of(Profile profile);
std::string_view name_of(Status status);
std::string_view name_of(CaseKind kind);
std::string_view name_of(Limiter limiter);
std::string name_of(const Schedule& schedule);  // "reversed", "random:3"

std::optional<FindingKind> finding_kind_named(std::string_view name);
std::optional<Profile> profile_named(std::string_view name);
std::optional<Status> status_named(std::string_view name);
std::optional<Schedule> schedule_named(std::string_view name);

}  // namespace grader
