#include "gpu/gpu_device.h"

#include <dlfcn.h>
#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include "gpu/card.h"
#include "report/names.h"
#include "support/error.h"
#include "support/files.h"
#include "toolchain/ptx_compiler.h"

namespace grader::gpu {
namespace {

// Loops as often as the counter says, and then doubles it.
constexpr const char* kKernels = R"(
extern "C" __global__ void count(volatile int* counter) {
  for (int i = 0; i < counter[0]; ++i) counter[1] = i;
  counter[0] *= 2;
}
extern "C" __global__ void stray(int* counter) { counter[1 << 28] = 1; }
extern "C" __global__ void spin(volatile int* counter) { while (counter[0] > 0) {} }
extern "C" __global__ void on_a_full_card(int*) {}
extern "C" __global__ void on_a_broken_card(int*) {}
)";

struct Bench {
  explicit Bench(const std::string& ptx) : module(device.load_module(ptx)) {}

  void set(int value) { device.write(counter, std::as_bytes(std::span(&value, 1))); }
  int get() {
    int value = 0;
    device.read(counter, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  std::string launch(const char* kernel, uint32_t threads = 1) {
    const auto bytes = std::as_bytes(std::span(&counter, 1));
    const LaunchReport report =
        device.launch({module, kernel, {}, {threads}, 0, {{bytes.begin(), bytes.end()}}});
    return report.findings.empty() ? "ok" : std::string(name_of(report.findings[0].kind));
  }

  GpuDevice device{0.05};
  ModuleId module;
  DeviceAddress counter = device.allocate(8, "counter");
};

// In a process of its own, since a fault spoils the driver for good. No other thread is running.
std::string on_fake_gpu(const std::function<std::string(Bench&)>& work) {
  const std::string ptx = compile_to_ptx({"k.cu", kKernels}, Build::kOptimised).code.ptx;
  const fs::path library = fs::path(GRADER_BINARY).parent_path() / "gpu/libcuda.so.1";
  const ScratchFolder folder;
  const pid_t child = fork();
  if (child == 0) {
    try {
      if (dlopen(library.c_str(), RTLD_NOW) == nullptr) throw Error(dlerror());
      Bench bench(ptx);
      bench.set(100);
      write_file(folder / "reply", work(bench));
    } catch (const Error& error) {
      write_file(folder / "error", error.what());
    }
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  if (fs::exists(folder / "error")) throw Error(read_file(folder / "error"));
  return read_file(folder / "reply");
}

TEST_CASE("each timed repeat starts from the data that the first launch met") {
  CHECK(on_fake_gpu([](Bench& bench) {
          bench.launch("count");
          bench.launch("count");
          const Timing timing = bench.device.time_launches();
          return fmt::format("{} {} {}", bench.get(), timing.spread, timing.repeats);
        }) == "400 0 25");
}

TEST_CASE("a write between launches is repeated too") {
  CHECK(on_fake_gpu([](Bench& bench) {
          bench.launch("count");
          bench.set(7);
          bench.launch("count");
          bench.device.time_launches();
          return std::to_string(bench.get());
        }) == "14");
}

TEST_CASE("a launch that does not complete becomes a finding") {
  CHECK(on_fake_gpu([](Bench& bench) { return bench.launch("stray"); }) == "out-of-bounds");
  CHECK(on_fake_gpu([](Bench& bench) { return bench.launch("spin"); }) == "over-limit");
  CHECK(on_fake_gpu([](Bench& bench) { return bench.launch("count", 2048); }) == "invalid-launch");
}

TEST_CASE("memory that the GPU lacks is refused by name") {
  const auto overrun = [](Bench& bench) {
    bench.device.copy(bench.counter + 4, bench.counter, 8);
    return "";
  };
  const auto too_much = [](Bench& bench) {
    return std::to_string(bench.device.allocate(uint64_t{1} << 40, "matrix"));
  };
  CHECK_THROWS_WITH(on_fake_gpu(overrun), doctest::Contains("not inside one buffer"));
  CHECK_THROWS_WITH(on_fake_gpu(too_much), doctest::Contains("make room for matrix"));
}

TEST_CASE("what is wrong with the card is not blamed on the kernel") {
  for (const char* kernel : {"on_a_full_card", "on_a_broken_card"}) {
    CHECK_THROWS_WITH(on_fake_gpu([&](Bench& bench) { return bench.launch(kernel); }),
                      doctest::Contains("the GPU could not"));
  }
}

TEST_CASE("PTX is retargeted only for an older card") {
  const std::string ptx = ".version 9.0\n.target sm_90\n.address_size 64\n";
  CHECK(with_target_at_most(ptx, 86) == ".version 9.0\n.target sm_86\n.address_size 64\n");
  CHECK(with_target_at_most(ptx, 120) == ptx);
}

TEST_CASE("one slow repeat moves neither the median nor the spread") {
  const Timing timing = summarise({11, 9, 500, 10, 9});
  CHECK(timing.seconds == 10);
  CHECK(timing.spread == doctest::Approx(0.2));
}

TEST_CASE("peak rates match the data sheets") {
  const Card h100{"H100 SXM", 90, 13000, 132, 1980000, 2619000, 5120};
  CHECK(h100.peak_bytes_per_second() / 1e12 == doctest::Approx(3.35).epsilon(0.01));
  CHECK(h100.peak_flops_per_second(32) / 1e12 == doctest::Approx(67).epsilon(0.01));
  const Card gtx1080{"GTX 1080", 61, 12000, 20, 1733000, 5005000, 256};
  CHECK(gtx1080.peak_flops_per_second(32) / 1e12 == doctest::Approx(8.87).epsilon(0.01));
  CHECK(gtx1080.peak_flops_per_second(32) == 32 * gtx1080.peak_flops_per_second(64));
  const Card a100{"A100", 80, 13000, 108, 1410000, 1215000, 5120};
  CHECK(a100.peak_flops_per_second(32) / 1e12 == doctest::Approx(19.5).epsilon(0.01));
  CHECK(a100.peak_flops_per_second(64) / 1e12 == doctest::Approx(9.7).epsilon(0.01));
}

}  // namespace
}  // namespace grader::gpu
