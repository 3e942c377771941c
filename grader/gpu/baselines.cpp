#include "gpu/baselines.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "gpu/gpu_device.h"
#include "support/error.h"
#include "support/random.h"
#include "toolchain/toolkit.h"

namespace grader::gpu {
namespace {

// From library_types.h and cublas_api.h.
constexpr int kFloat = 0, kDouble = 1, kHalf = 2;
constexpr int kComputeFloat = 68, kComputeDouble = 70;
constexpr int kNoTranspose = 0, kDefaultAlgorithm = -1;

struct Cublas : Library {
  using Library::Library;
  int (*create)(Handle*) = find("cublasCreate_v2");
  int (*destroy)(Handle) = find("cublasDestroy_v2");
  int (*gemm)(Handle, int, int, int, int, int, const void*, uint64_t, int, int, uint64_t, int, int,
              const void*, uint64_t, int, int, int, int) = find("cublasGemmEx");
};

std::optional<Cublas> load_cublas() {
  const Toolkit& toolkit = cuda_toolkit();
  const std::string name = "libcublas.so." + toolkit.version.substr(0, toolkit.version.find('.'));
  void* handle = dlopen((toolkit.libraries / name).c_str(), RTLD_NOW);
  if (handle == nullptr) handle = dlopen(name.c_str(), RTLD_NOW);
  if (handle == nullptr) return std::nullopt;
  return Cublas(handle);
}

void check(int status) {
  if (status != 0) throw Error(fmt::format("cuBLAS failed with status {}", status));
}

// Zeros would draw less power and so run at a higher clock. These numbers have a random sign and
// fraction, and lie between 1/2 and 1.
DeviceAddress random_matrix(GpuDevice& device, int rows, int cols, int bits) {
  const uint64_t random_bits = bits == 16   ? 0x83FF83FF83FF83FF
                               : bits == 32 ? 0x807FFFFF807FFFFF
                                            : 0x800FFFFFFFFFFFFF;
  const uint64_t exponents = bits == 16   ? 0x3800380038003800
                             : bits == 32 ? 0x3F0000003F000000
                                          : 0x3FE0000000000000;
  Random random(bits);
  std::vector<uint64_t> words(static_cast<uint64_t>(rows) * cols * bits / 64 + 1);
  for (uint64_t& word : words) word = (random.next() & random_bits) | exponents;
  const auto bytes = std::as_bytes(std::span(words));
  const DeviceAddress address = device.allocate(bytes.size(), "a matrix for cuBLAS");
  device.write(address, bytes);
  return address;
}

}  // namespace

Timing time_copy(uint64_t traffic_bytes) {
  GpuDevice device;
  const uint64_t bytes = traffic_bytes / 2;
  const DeviceAddress from = device.allocate(bytes, "the source of a copy");
  const DeviceAddress to = device.allocate(bytes, "the target of a copy");
  return time_repeats([&](Stopwatch& watch) {
    watch.start();
    driver().check(driver().copy(to, from, bytes, nullptr), "copy memory");
  });
}

std::optional<Timing> time_cublas(const GemmShape& shape) {
  const std::optional<Cublas> cublas = load_cublas();
  if (!cublas) return std::nullopt;
  GpuDevice device;
  const DeviceAddress a = random_matrix(device, shape.m, shape.k, shape.bits);
  const DeviceAddress b = random_matrix(device, shape.k, shape.n, shape.bits);
  const DeviceAddress c = random_matrix(device, shape.m, shape.n, std::max(shape.bits, 32));

  const bool wide = shape.bits == 64;
  const int result_type = wide ? kDouble : kFloat;
  const int input_type = shape.bits == 16 ? kHalf : result_type;
  const float float_one = 1;
  const double double_one = 1, zero = 0;  // Zero has the same bytes at either width.
  const void* one = wide ? static_cast<const void*>(&double_one) : &float_one;

  Handle handle = nullptr;
  check(cublas->create(&handle));
  const Timing timing = time_repeats([&](Stopwatch& watch) {
    watch.start();
    check(cublas->gemm(handle, kNoTranspose, kNoTranspose, shape.n, shape.m, shape.k, one, b,
                       input_type, shape.n, a, input_type, shape.k, &zero, c, result_type, shape.n,
                       wide ? kComputeDouble : kComputeFloat, kDefaultAlgorithm));
  });
  check(cublas->destroy(handle));
  return timing;
}

}  // namespace grader::gpu
