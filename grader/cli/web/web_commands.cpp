// grader serve, site and figures.
#include <fmt/format.h>

#include "cli/command.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"
#include "toolchain/toolkit.h"
#include "web/lecture_code.h"
#include "web/server.h"

namespace grader {
namespace {

int serve(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const Workspace workspace(course, arguments.work);
  // A release installs it now, where that shows, and not at the first check.
  if (is_release()) try {
      cuda_toolkit();
    } catch (const Error& error) {
      fmt::print(stderr, "grader: note: {}\n", printable(error.what()));
    }
  const auto announce = [&](const std::string& address) {
    fmt::print("The course is at\n\n  {}\n\nYour work is kept in {}. Ctrl+C stops the server.\n",
               address, printable(workspace.folder().string()));
    std::fflush(stdout);
  };
  web::serve(web::Site(course, &workspace),
             {static_cast<int>(arguments.integer("--port", 0, 0, 65535)),
              arguments.seed.value_or(1), announce, arguments.card});
  return kExitOk;
}

int write_site(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const fs::path folder = arguments.value("DIR");
  const bool is_earlier_site =
      fs::exists(folder / "search.txt") && fs::exists(folder / "assets/site.js");
  if (fs::exists(folder) &&
      !(fs::is_directory(folder) && (fs::is_empty(folder) || is_earlier_site))) {
    throw Error(
        fmt::format("{} holds something else: name a new or empty folder", folder.string()));
  }
  const size_t files = web::Site(course, nullptr).write_to(folder);
  fmt::print("Wrote {} to {}. Copy that folder to any web host.\n", counted(files, "file"),
             printable(folder.string()));
  return kExitOk;
}

int draw_figures(const Arguments& arguments) {
  const Course course = load_course(find_course(arguments.course));
  const bool only_checks = arguments.has("--check");
  size_t figures = 0;
  size_t changed = 0;
  for (const Lecture& lecture : course.lectures) {
    for (const web::Figure& figure : web::draw_figures(read_text(lecture.file))) {
      const fs::path file = lecture.file.parent_path() / "figures" / figure.file_name;
      ++figures;
      if (fs::exists(file) && read_text(file) == figure.svg) continue;
      ++changed;
      if (!only_checks) write_file(file, figure.svg);
      fmt::print("{} {}\n", only_checks ? "out of date:" : "wrote", printable(figure.file_name));
    }
  }
  fmt::print("{}, {} {}\n", counted(figures, "figure"), changed,
             only_checks ? "out of date" : "written");
  return only_checks && changed > 0 ? kExitFellShort : kExitOk;
}

const Registration kServe({.name = "serve",
                           .summary = "Open the course in a browser, with an editor and pictures",
                           .flags = {{"--port", "N",
                                      "Listen on this port rather than on any free one"}},
                           .run = serve});
const Registration kSite(
    {.name = "site",
     .summary = "Write the lectures, statements and practice papers as static pages",
     .positionals = {{"DIR", "A new or empty folder, or an earlier site"}},
     .run = write_site});
const Registration kFigures({.name = "figures",
                             .summary = "Draw the lectures' figures from runs of their code",
                             .flags = {{"--check", "",
                                        "Write nothing, and exit 1 if any is out of date"}},
                             .run = draw_figures});

}  // namespace
}  // namespace grader
