#include <fmt/format.h>

#include "classroom/gradescope.h"
#include "classroom/handout.h"
#include "cli/classroom/class_command.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"
#include "web/notebook.h"

namespace grader {
namespace {

const std::vector<Flag> kCarryingFlags = {
    {"--release", "ARCHIVE", "Also carry this release, made for another processor"},
    {"--source", "", "Carry only the grader's source, which each recipient builds"}};

Carrying carrying_of(const Arguments& arguments, const char* service = "") {
  const std::vector<std::string> releases = arguments.values("--release");
  return {{releases.begin(), releases.end()}, arguments.has("--source"), service};
}

int make_handout(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const std::vector<const Exercise*> exercises = course.select(arguments.only);
  write_handout(course, exercises, carrying_of(arguments), arguments.value("DIR"));
  fmt::print("Wrote {} and {} to {}, with no solution, hidden test or exam key.\n",
             counted(course.lectures.size(), "lecture"), counted(exercises.size(), "exercise"),
             arguments.value("DIR"));
  return kExitOk;
}

int make_notebooks(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const std::vector<const Exercise*> exercises = course.select(arguments.only);
  const fs::path folder = arguments.value("DIR");
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw Error(fmt::format("{} is not an empty folder, and may hold answers; name a new one",
                            folder.string()));
  const ScratchFolder scratch;
  const fs::path copy = scratch / web::kNotebookCourse;
  write_handout(course, exercises, carrying_of(arguments, "Colab"), copy);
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

int make_bundle(const Arguments& arguments) {
  write_gradescope_bundle(load_course(find_course(arguments.course)), arguments.value("ASSIGNMENT"),
                          carrying_of(arguments, "Gradescope"), arguments.value("ZIP"));
  fmt::print("Wrote {}. It holds the hidden tests and your seed: upload it to Gradescope alone.\n",
             arguments.value("ZIP"));
  return kExitOk;
}

int grade_in_autograder(const Arguments& arguments) {
  set_work_policy(policy_for_class(arguments));
  return grade_for_gradescope(arguments.value("DIR"), arguments.jobs) ? kExitOk : kExitError;
}

const Registration kHandout({
    .name = "handout",
    .summary = "Write the students' copy of the course, without solutions or keys",
    .positionals = {{"DIR", "A new or empty folder"}},
    .flags = kCarryingFlags,
    .run = make_handout,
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

const Registration kGradescope({
    .name = "gradescope",
    .summary = "Make an autograder for Gradescope",
    .subcommands =
        {{.name = "bundle",
          .summary = "Write the zip to upload",
          .positionals = {{"ASSIGNMENT", "The assignment file"}, {"ZIP", "The file to write"}},
          .flags = kCarryingFlags,
          .run = make_bundle},
         {.name = "grade",
          .summary = "What the bundle runs for each submission",
          .positionals = {{"DIR", "Laid out as Gradescope's /autograder"}},
          .flags = {{kContainerFlag, "", "Grade even if this machine cannot confine the code"},
                    {"--user", "NAME", "Compile and run the code as this user"}},
          .run = grade_in_autograder}},
});

}  // namespace
}  // namespace grader
