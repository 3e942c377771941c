// grader install-toolkit, and print-toolkit-headers for scripts.
#include <fmt/format.h>

#include "cli/command.h"
#include "course/course.h"
#include "support/error.h"
#include "support/text.h"
#include "toolchain/toolkit_install.h"

namespace grader {
namespace {

int install(const Arguments& arguments) {
  const std::string version = arguments.value("VERSION");
  if (arguments.has("VERSION") && !is_toolkit_version(version))
    throw Error(fmt::format("'{}' is not a version of CUDA, such as 13.0", printable(version)));
  pin_toolkit(version);
  const Toolkit toolkit = arguments.has("--if-possible") ? complete_toolkit() : install_toolkit();
  fmt::print("CUDA {} in {}\n", toolkit.version, printable(toolkit.root.string()));
  return kExitOk;
}

int print_toolkit_headers(const Arguments& /*arguments*/) {
  fmt::print("{}\n", cuda_toolkit().include.string());
  return kExitOk;
}

const Registration kInstallToolkit({
    .name = "install-toolkit",
    .summary = "Install the CUDA Toolkit and a compiler for it, unless they already work",
    .positionals = {{"VERSION", "Such as 12.8; by default the one that the course pins, or any",
                     Count::kOptional}},
    .flags = {{"--if-possible", "", "Settle for a toolkit that is there, and try only once a day"}},
    .run = install,
});

const Registration kPrintToolkitHeaders({.name = "print-toolkit-headers",
                                         .run = print_toolkit_headers});

}  // namespace
}  // namespace grader
