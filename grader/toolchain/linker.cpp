#include "toolchain/linker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/cpp_lexer.h"
#include "support/demangle.h"
#include "support/text.h"
#include "toolchain/runtime_library.h"
#include "toolchain/toolkit.h"

namespace grader {
namespace {

// Before glibc 2.34 these were apart. nvcc links them only with its own static runtime.
const Strings kCLibraryParts = {"-lpthread", "-ldl", "-lrt"};

std::set<std::string> undefined_symbols(const std::string& log) {
  constexpr std::string_view kComplaint = "undefined reference to ";
  std::set<std::string> names;
  for (size_t at = 0; (at = log.find(kComplaint, at)) != std::string::npos;) {
    at += kComplaint.size() + 1;
    const std::string name = log.substr(std::min(at, log.size()), log.find('\'', at) - at);
    if (is_identifier(name)) names.insert(name);
  }
  return names;
}

bool is_cuda_function(const std::string& name) {
  for (const std::string_view family : {"cuda", "__cuda", "cublas", "cublasLt", "curand", "cufft",
                                        "cusparse", "cusolver", "cudnn", "nvrtc", "nvtx", "cu"}) {
    if (name.starts_with(family) && std::isupper(name[family.size()]) != 0) return true;
  }
  return false;
}

std::string stub_for(const std::string& name) {
  if (name.starts_with("__cudaRegisterLinkedBinary")) {
    return fmt::format("void {}(void* contents) {{ grader_register_linked(contents); }}\n", name);
  }
  return fmt::format("void {}(void) {{ grader_missing_call(\"{}\"); }}\n", name,
                     name.ends_with("_v2") ? name.substr(0, name.size() - 3) : name);
}

Strings runtime_arguments(Runtime runtime) {
  if (runtime == Runtime::kSimulated) {
    return {"--no-device-link", "-cudart=none", "-L.", "-Xlinker=--no-as-needed", "-lgrader_cuda"};
  }
  const fs::path& libraries = cuda_toolkit().libraries;
  Strings arguments = {"-cudart=shared", "-Xlinker=-rpath=" + libraries.string(),
                       "-Xlinker=--as-needed"};
  for (const char* name : {"cublas", "curand", "cufft", "cusparse"}) {
    if (fs::exists(libraries / fmt::format("lib{}.so", name))) {
      arguments.push_back(fmt::format("-l{}", name));
    }
  }
  return arguments;
}

// Adds to the job what stands in for some of the missing symbols. False when there is nothing.
bool supply(const std::set<std::string>& missing, const LinkOptions& options, CompilerJob& job) {
  Strings added;
  std::string stubs;
  for (const std::string& name : missing) {
    const std::string other = options.substitute ? options.substitute(name) : "";
    if (is_identifier(other)) {
      added.push_back(fmt::format("-Xlinker=--defsym={}={}", name, other));
    } else if (options.runtime == Runtime::kSimulated && is_cuda_function(name)) {
      stubs += stub_for(name);
    }
  }
  if (!stubs.empty()) {
    job.files[added.emplace_back("stubs.c")] =
        "void grader_missing_call(const char*);\nvoid grader_register_linked(void*);\n" + stubs;
  }
  job.command.insert(job.command.begin() + 1, added.begin(), added.end());
  return !added.empty();
}

}  // namespace

Program link_program(std::vector<ObjectFile> objects, const LinkOptions& options) {
  Program program{.runtime = options.runtime};
  // Fixed addresses let a return address be looked up as it is.
  CompilerJob job{.command = {cuda_toolkit().nvcc, "-o", kOutputBinary, "-Xcompiler=-no-pie",
                              "-Xlinker=--no-demangle", "-Wno-deprecated-gpu-targets"},
                  .binary_name = "program"};
  for (ObjectFile& object : objects) {
    program.diagnostics += object.diagnostics;
    if (program.status == BuildStatus::kCompiled) program.status = object.status;
    if (!object.module.ptx.empty()) program.modules.push_back(std::move(object.module));
    job.files[job.command.emplace_back(fmt::format("{}.o", job.files.size()))] =
        std::move(object.code);
  }
  if (program.status != BuildStatus::kCompiled) return program;

  for (const Strings& more :
       {options.nvcc_options, runtime_arguments(options.runtime), kCLibraryParts}) {
    job.command.insert(job.command.end(), more.begin(), more.end());
  }
  if (options.runtime == Runtime::kSimulated) {
    CompilerOutput library = build_runtime_library();
    job.files[kRuntimeLibraryName] = std::move(library.binary);
    program.runtime_library = library.binary_path;
  }
  CompilerOutput linked = run_compiler(job);
  const std::set<std::string> missing = undefined_symbols(linked.log);
  if (!linked.ok() && supply(missing, options, job)) linked = run_compiler(job);
  program.status = linked.status;
  program.executable = linked.binary_path;
  if (linked.ok()) return program;

  std::string errors;
  for (const std::string& name : missing) {
    if (options.runtime == Runtime::kReal || !is_cuda_function(name))
      errors += options.explain_undefined(demangle(name));
  }
  program.diagnostics += errors.empty() ? printable(linked.log.substr(0, 4096)) : errors;
  return program;
}

}  // namespace grader
