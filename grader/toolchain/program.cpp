#include "toolchain/program.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/parallel.h"
#include "support/text.h"
#include "toolchain/diagnostics.h"
#include "toolchain/linker.h"
#include "toolchain/runtime_library.h"

namespace grader {
namespace {

bool needs_device_link(const std::string& diagnostics) {
  return mentions(diagnostics, "Unresolved extern function") ||
         mentions(diagnostics, "requires separate compilation mode") ||
         mentions(diagnostics, "is treated as a static definition");
}

// The simulator runs PTX, which has no linker: so the CUDA files become one.
void join_cuda_files(SourceTree& tree) {
  constexpr const char* kJoined = "grader-linked.cu";
  const auto cuda = std::stable_partition(tree.units.begin(), tree.units.end(),
                                          [](const auto& unit) { return !unit.ends_with(".cu"); });
  for (auto unit = cuda; unit != tree.units.end(); ++unit) {
    tree.files[kJoined] += fmt::format("#include \"{}\"\n", *unit);
  }
  if (cuda == tree.units.end()) return;
  tree.units.erase(cuda, tree.units.end());
  tree.units.emplace_back(kJoined);
}

bool uses_openmp(const SourceTree& tree) {
  return std::ranges::any_of(tree.files,
                             [](const auto& file) { return mentions(file.second, "<omp.h>"); });
}

std::string explain_missing(const std::string& name) {
  if (name == "main")
    return "error: the program has no main function. An exercise is graded with `grader check`.\n";
  return fmt::format("error: {} is used but never defined. Is a source file missing?\n",
                     printable(name));
}

Program build(const ProgramSources& sources, Machine machine, bool linked_device_code) {
  const Runtime runtime = machine.runtime;
  SourceTree tree = gather_sources(sources.files, sources.include_folders);
  Strings options = sources.options;
  options.emplace_back(sources.build == Build::kAsWritten ? "-G" : "-lineinfo");
  LinkOptions link{.runtime = runtime, .explain_undefined = explain_missing};
  if (uses_openmp(tree)) {
    options.emplace_back("-Xcompiler=-fopenmp");
    link.nvcc_options.push_back(options.back());
  }
  if (linked_device_code) {
    options.emplace_back("-rdc=true");
    if (runtime == Runtime::kSimulated) join_cuda_files(tree);
  }
  if (runtime == Runtime::kReal)
    link.nvcc_options.push_back(fmt::format("-arch=sm_{}", machine.architecture));

  std::vector<ObjectFile> objects(tree.units.size());
  parallel_for(objects.size() + 1, 0, [&](size_t i) {
    if (i < objects.size()) {
      objects[i] = compile_object(tree, tree.units[i], options, machine);
    } else if (runtime == Runtime::kSimulated) {
      build_runtime_library();
    }
  });

  Program program = link_program(std::move(objects), link);
  program.sources = std::move(tree.files);
  return program;
}

}  // namespace

Program build_program(const ProgramSources& sources, Machine machine) {
  Program program = build(sources, machine, sources.linked_device_code);
  if (!sources.linked_device_code && needs_device_link(program.diagnostics)) {
    Program linked = build(sources, machine, true);
    const auto compiled = BuildStatus::kCompiled;
    if (linked.status == compiled || program.status != compiled) return linked;
  }
  return program;
}

}  // namespace grader
