#include "classroom/gradescope.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "classroom/archives.h"
#include "classroom/class_run.h"
#include "classroom/handout.h"
#include "classroom/marks.h"
#include "support/text.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

constexpr std::string_view kSetup = R"script(#!/usr/bin/env bash
# Installs the toolkit, and compiles the tests now rather than for every submission.
set -euo pipefail
umask 022
cd "$(dirname "$0")"
export GRADER_CACHE=$PWD/cache XDG_DATA_HOME=$PWD/build/data
# Students' programs run from here as another user, who may not list what else it holds.
mkdir -p cache/built
chmod 711 cache cache/built
if [[ ! -e /etc/ssl/certs/ca-certificates.crt ]] && command -v apt-get; then
  apt-get update -qq
  apt-get install -y -qq ca-certificates
fi
bash tools/start doctor
bash tools/start --all --work "$(mktemp -d)"
)script";

constexpr std::string_view kRun = R"script(#!/usr/bin/env bash
set -euo pipefail
umask 022
root=$(cd "$(dirname "$0")" && pwd)
export GRADER_CACHE=$root/source/cache XDG_DATA_HOME=$root/source/build/data GRADER_INSTALLS=no
options=(--jobs 1 --throwaway-container)
if ((EUID == 0)); then
  # Students' code runs as nobody, who is kept from the tests, the seed and the results.
  mkdir -p "$root/results"
  find "$root" "$root/source" -mindepth 1 -maxdepth 1 ! -type l ! -name source ! -name build \
    ! -name cache ! -name '.cuda*' ! -name .conda -exec chmod go= {{}} +
  options+=(--user nobody)
fi
{}exec "$root/source/build/grader/grader" gradescope grade "$root" "${{options[@]}}"
)script";

// A deadline with no zone is in this machine's, which Gradescope's would not know.
std::string time_zone_line(const LatePolicy& late) {
  if (!late.due || late.due->offset) return "";
  const int64_t minutes_east = seconds_after(*late.due, {late.due->clock, 0}) / 60;
  const int64_t minutes = std::abs(minutes_east);
  return fmt::format("export TZ=ZONE{}{}:{:02}\n", minutes_east > 0 ? '-' : '+', minutes / 60,
                     minutes % 60);
}

Student read_student(const fs::path& root) {
  Student student = {.id = "submission", .files = {{.path = root / "submission"}}};
  if (!fs::exists(root / "submission_metadata.json")) return student;
  const nlohmann::json metadata =
      nlohmann::json::parse(read_text(root / "submission_metadata.json"));
  student.files[0].time = parse_moment(metadata.value("created_at", ""));
  for (const nlohmann::json& user : metadata.value("users", nlohmann::json::array())) {
    for (const char* key : {"sid", "email", "name"}) {
      if (user.contains(key) && user[key].is_string()) student.logins.push_back(user[key]);
    }
  }
  return student;
}

// Returns the item's score, if it has one.
std::optional<double> add_test(nlohmann::json& tests, const ClassRecord& record,
                               const MarksTable& marks, size_t item, const OutcomeStore& store) {
  const StudentRecord& student = record.students[0];
  const Mark mark = marks.row(student).marks[item];
  const std::string& name = record.items[item].name;
  std::optional<double> score;
  if (mark.value) score = *mark.value * marks.weight(item) / marks.out_of(item);
  // Gradescope needs a score to show feedback. Where only the student's file names are at fault,
  // they must see why, and can hand in again.
  if (!score && student.entries.at(name).file.empty()) score = 0;
  std::string output = fmt::format("No file was found for this exercise. Name it {}.cu.\n", name);
  if (student.entries.contains(name)) {
    output = store.load(student.entries.at(name).key).value_or(Outcome()).feedback;
    if (score) output += mark.note;
  }
  nlohmann::json test = {{"name", name},
                         {"max_score", marks.weight(item)},
                         {"output", output},
                         {"output_format", "text"},
                         {"status", mark.value == marks.out_of(item) ? "passed" : "failed"}};
  if (score) test["score"] = nlohmann::json::parse(exam::points_text(*score));
  tests.push_back(test);
  return score;
}

}  // namespace

void write_gradescope_bundle(const Course& course, const fs::path& assignment_file,
                             const Carrying& carrying, const fs::path& zip) {
  const Assignment assignment = load_assignment(assignment_file, course);
  if (!assignment.names(true).empty())
    throw Error(
        "papers need a person to mark them, so a bundle takes an assignment of exercises alone");
  const ScratchFolder folder;
  write_grading_copy(course, course.select(assignment.names(false)), carrying, folder.path());
  if (!assignment.toolkit.empty())
    write_file(folder / kCourseSettings,
               fmt::format("format = 1\ntoolkit = \"{}\"\n", assignment.toolkit));
  write_file(folder / "assignment.toml", read_text(assignment_file));
  write_executable(folder / "setup.sh", kSetup);
  write_executable(folder / "run_autograder",
                   fmt::format(fmt::runtime(kRun), time_zone_line(assignment.late)));
  write_zip(folder.path(), zip);
}

bool grade_for_gradescope(const fs::path& root, int jobs) {
  const Course course = load_course(root / "source");
  pin_toolkit(toolkit_of_course(course.root));
  const Assignment assignment = load_assignment(root / "source/assignment.toml", course);
  Download download = {.layout = Layout::kGradescope, .students = {read_student(root)}};
  open_entries(download.students[0], download.unpacked->path(), download.notices);
  const ScratchFolder out;
  const ClassRecord record =
      grade_class(course, assignment, download, {.out = out.path(), .jobs = jobs}).record;
  const MarksTable marks(record, out.path(), {});

  nlohmann::json results = {{"output_format", "text"}, {"stdout_visibility", "hidden"}};
  std::optional<double> total = 0;
  for (size_t item = 0; item < record.items.size(); ++item) {
    const auto score = add_test(results["tests"], record, marks, item, OutcomeStore(out.path()));
    total = total && score ? std::optional(*total + *score) : std::nullopt;
  }
  std::string output;
  for (const Notice& notice : record.problems) {
    // The rest concern other students' extensions.
    if (notice.student == record.students[0].who.id) output += printable(notice.text) + "\n";
  }
  if (total) results["score"] = nlohmann::json::parse(exam::points_text(*total));
  results["output"] =
      total ? output
            : output + "Not all of this could be graded. See below, or tell your instructor.\n";
  write_file(root / "results/results.json",
             results.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  return total.has_value();
}

}  // namespace grader
