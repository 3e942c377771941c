#include <fmt/format.h>

#include "classroom/archives.h"
#include "classroom/handout_update.h"
#include "cli/classroom/class_command.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"
#include "web/notebook.h"

namespace grader {
namespace {

std::vector<std::string> listed(const Arguments& arguments, const std::string& flag) {
  std::vector<std::string> words;
  for (const std::string& word : split(join(arguments.values(flag), ","), ',')) {
    if (!trim(word).empty() && trim(word) != "none") words.emplace_back(trim(word));
  }
  return words;
}

std::vector<int> lecture_numbers(const Arguments& arguments) {
  constexpr int kLastNumber = 9999;
  std::vector<int> numbers;
  for (const std::string& range : listed(arguments, "--lectures")) {
    const std::vector<std::string> ends = split(range, '-');
    const int first = parse_number<int>(ends.front()).value_or(0),
              last = parse_number<int>(ends.back()).value_or(0);
    if (ends.size() > 2 || first < 1 || last < first || last > kLastNumber)
      throw Error(
          fmt::format("--lectures takes numbers and ranges, such as 1-8,12, not '{}'", range));
    for (int number = first; number <= last; ++number) numbers.push_back(number);
  }
  return numbers;
}

// What is not said again stays as it was.
HandoutPlan plan_of(const Arguments& arguments, HandoutPlan plan = {}) {
  HandoutContents& contents = plan.contents;
  if (arguments.has("--lectures"))
    contents = {lecture_numbers(arguments), {}, contents.papers, contents.has_ci_jobs};
  if (!arguments.only.empty()) contents.exercises = arguments.only;
  if (arguments.has("--papers")) contents.papers = listed(arguments, "--papers");
  contents.has_ci_jobs = contents.has_ci_jobs || arguments.has("--ci");
  plan.only_source = arguments.has("--source") || (plan.only_source && !arguments.has("--release"));
  return plan;
}

void report_update(const HandoutUpdate& update) {
  fmt::print("{} added, {} replaced and {} removed; work/ was not touched.\n",
             counted(update.added, "file"), update.replaced, update.removed);
  for (const std::string& name : update.kept)
    fmt::print("{0} has been edited, and is kept. The new version is {0}.new.\n", printable(name));
}

int make_handout(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const fs::path folder = arguments.value("DIR");
  const bool updates = arguments.has("--update");
  const HandoutPlan plan = plan_of(arguments, updates ? plan_of_handout(folder) : HandoutPlan());
  Carrying carrying = carrying_of(arguments);
  carrying.only_source = plan.only_source;
  const ScratchFolder scratch;
  const fs::path fresh = updates ? scratch.path() : folder;
  write_handout(course, plan.contents, carrying, fresh);
  write_manifest(plan, fresh);
  const HandoutUpdate update = updates ? update_handout(fresh, folder) : HandoutUpdate();
  fmt::print("Wrote {} and {} to {}, with no solution, hidden test or exam key.\n",
             counted(plan.contents.lectures_of(course).size(), "lecture"),
             counted(plan.contents.exercises_of(course).size(), "exercise"), folder.string());
  if (updates) report_update(update);
  return kExitOk;
}

int take_update(const Arguments& arguments) {
  fs::path newer = arguments.value("HANDOUT");
  const ScratchFolder unpacked;
  if (!fs::is_directory(newer)) newer = unpack_handout(newer, unpacked.path());
  report_update(update_handout(newer, find_course(arguments.course)));
  return kExitOk;
}

int make_notebooks(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const HandoutContents contents = plan_of(arguments).contents;
  const std::vector<const Exercise*> exercises = contents.exercises_of(course);
  const fs::path folder = arguments.value("DIR");
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw Error(fmt::format("{} is not an empty folder, and may hold answers; name a new one",
                            folder.string()));
  const ScratchFolder scratch;
  const fs::path copy = scratch / web::kNotebookCourse;
  write_handout(course, contents, carrying_of(arguments, "Colab"), copy);
  if (arguments.has("--hidden-tests")) add_hidden_tests(course, exercises, copy);
  write_tarball(scratch.path(), {web::kNotebookCourse}, folder / web::kNotebookArchive);
  for (const Lecture& lecture : course.lectures) {
    write_file(folder / (lecture.stem + ".ipynb"),
               web::lecture_notebook(
                   course, lecture, exercises,
                   {arguments.value("--url"), fs::file_size(folder / web::kNotebookArchive)}));
  }
  fmt::print("Wrote {} to {}, with {}, from which each sets itself up.\n",
             counted(course.lectures.size(), "notebook"), printable(folder.string()),
             web::kNotebookArchive);
  return kExitOk;
}

const Registration kHandout({
    .name = "handout",
    .summary = "Write the students' copy of the course, without solutions or keys",
    .positionals = {{"DIR", "A new or empty folder"}},
    .flags = {{"--lectures", "1-8,12", "Only these lectures, with their exercises and papers"},
              {"--papers", "A,B", "Only these practice papers, or none"},
              {"--update", "", "Bring the handout in DIR up to date, and keep all work in it"},
              {"--ci", "", "Add jobs that grade each push on GitHub and GitLab"},
              kCarryingFlags[0],
              kCarryingFlags[1]},
    .run = make_handout,
});

const Registration kUpdate({
    .name = "update",
    .summary = "Bring your copy of the course up to date, and keep all your work",
    .positionals = {{"HANDOUT", "The newer copy from your instructor: a folder or an archive"}},
    .run = take_update,
});

const Registration kNotebooks({
    .name = "notebooks",
    .summary = "Write each lecture, with its exercises, as a notebook for Colab or Jupyter",
    .positionals = {{"DIR", "A new or empty folder"}},
    .flags = {{"--url", "ADDRESS",
               "Where you will publish the archive, for the notebooks to fetch"},
              {"--hidden-tests", "", "Include the hidden tests, for people who learn alone"},
              kCarryingFlags[0],
              kCarryingFlags[1]},
    .run = make_notebooks,
});

}  // namespace
}  // namespace grader
