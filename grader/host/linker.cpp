#include "host/linker.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "host/runtime_library.h"
#include "support/cache.h"
#include "support/demangle.h"
#include "support/text.h"
#include "toolchain/signatures.h"
#include "toolchain/toolkit.h"

namespace grader::host {
namespace {

using Status = CompiledPtx::Status;
using Strings = std::vector<std::string>;

constexpr std::string_view kLinkFormat = "1";

bool is_identifier(const std::string& name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_';
  });
}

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
    return {"--no-device-link", "-cudart=none", "-L" + runtime_library().parent_path().string(),
            "-Xlinker=--no-as-needed", "-lgrader_cuda"};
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

class Link {
 public:
  Link(const std::vector<ObjectFile>& objects, const LinkOptions& options) : options_(options) {
    // Fixed addresses let a return address be looked up as it is.
    command_ = {cuda_toolkit().nvcc,
                "-o",
                "program",
                "-Xcompiler=-no-pie",
                "-Xlinker=--no-demangle",
                "-Wno-deprecated-gpu-targets"};
    for (size_t i = 0; i < objects.size(); ++i) {
      command_.push_back(fmt::format("{}.o", i));
      write_file(folder_ / command_.back(), objects[i].code);
    }
    command_.insert(command_.end(), options.nvcc_options.begin(), options.nvcc_options.end());
    if (options.runtime == Runtime::kSimulated) readable_ = {runtime_library().parent_path()};
  }

  void run(Program& program, Strings& undefined) {
    ProcessResult result = attempt();
    const std::set<std::string> missing = undefined_symbols(result.err);
    if (!result.ok() && supply(missing)) result = attempt();
    if (result.ok()) return write_executable(program.executable, read_file(folder_ / "program"));

    program.status = Status::kCompileError;
    if (result.exceeded != ProcessResult::Limit::kNone) {
      program.status = Status::kOverLimit;
      program.diagnostics +=
          fmt::format("The linker {}.\n", describe_ending(result, kCompilerLimits));
      return;
    }
    for (const std::string& name : missing) {
      if (options_.runtime == Runtime::kReal || !is_cuda_function(name)) {
        undefined.push_back(demangle(name));
      }
    }
    if (undefined.empty()) program.diagnostics += printable(result.err.substr(0, 4096));
  }

 private:
  [[nodiscard]] ProcessResult attempt() const {
    Strings command = command_;
    for (std::string& argument : runtime_arguments(options_.runtime)) {
      command.push_back(std::move(argument));
    }
    command.push_back("-lpthread");
    return run_compiler(command, folder_.path(), readable_);
  }

  bool supply(const std::set<std::string>& missing) {
    const size_t before = command_.size();
    std::string stubs;
    for (const std::string& name : missing) {
      const std::string other = options_.substitute ? options_.substitute(name) : "";
      if (is_identifier(other)) {
        command_.push_back(fmt::format("-Xlinker=--defsym={}={}", name, other));
      } else if (options_.runtime == Runtime::kSimulated && is_cuda_function(name)) {
        stubs += stub_for(name);
      }
    }
    if (!stubs.empty()) {
      write_file(
          folder_ / "stubs.c",
          "void grader_missing_call(const char*);\nvoid grader_register_linked(void*);\n" + stubs);
      command_.push_back("stubs.c");
    }
    return command_.size() > before;
  }

  const LinkOptions& options_;
  const ScratchFolder folder_;
  Strings command_;
  std::vector<fs::path> readable_;
};

}  // namespace

Program link_program(std::vector<ObjectFile> objects, const LinkOptions& options,
                     Strings& undefined) {
  Program program{.runtime = options.runtime};
  std::string contents;
  for (ObjectFile& object : objects) {
    program.diagnostics += object.diagnostics;
    if (program.status == Status::kCompiled) program.status = object.status;
    if (!object.module.ptx.empty()) program.modules.push_back(std::move(object.module));
    contents += content_hash(object.code);
  }
  if (program.status != Status::kCompiled) return program;

  program.executable = cache_folder("programs") /
                       content_hash({kLinkFormat, contents, join(options.nvcc_options, "\n"),
                                     join(runtime_arguments(options.runtime), "\n")});
  if (!fs::exists(program.executable)) Link(objects, options).run(program, undefined);
  return program;
}

}  // namespace grader::host
