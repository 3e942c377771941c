#include "gpu/driver.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "support/error.h"

namespace grader::gpu {
namespace {

Driver load_driver() {
  void* handle = dlopen("libcuda.so.1", RTLD_NOW);
  if (handle == nullptr) {
    throw Error("--gpu needs an NVIDIA GPU, and its driver (libcuda.so.1) is not installed");
  }
  const Driver loaded(handle);
  const Result started = loaded.start(0);
  if (started == kNoDevice) {
    throw Error(
        "--gpu needs an NVIDIA GPU, and the driver finds none (see nvidia-smi and "
        "CUDA_VISIBLE_DEVICES)");
  }
  if (started != kSuccess) {
    throw Error(fmt::format("--gpu needs an NVIDIA GPU, and the driver did not start: {}",
                            loaded.describe(started)));
  }
  return loaded;
}

}  // namespace

Library::Function Library::find(const char* name) const {
  void* function = dlsym(handle_, name);
  if (function == nullptr) {
    throw Error(fmt::format("the installed NVIDIA libraries lack {}: update them", name));
  }
  return {function};
}

std::string Driver::describe(Result result) const {
  const char* text = nullptr;
  error_text(result, &text);
  return text != nullptr ? text : fmt::format("error {}", result);
}

void Driver::check(Result result, std::string_view action) const {
  if (result == kSuccess) return;
  throw Error(fmt::format("the GPU could not {}: {}", action, describe(result)));
}

const Driver& driver() {
  static const Driver kDriver = load_driver();
  return kDriver;
}

Result wait_for_gpu(double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>(seconds);
  Result result = driver().query_stream(nullptr);
  while (result == kNotReady && Clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    result = driver().query_stream(nullptr);
  }
  // Synchronising empties the buffer of printf, and reports what the query may not have.
  return result == kSuccess ? driver().synchronize() : result;
}

}  // namespace grader::gpu
