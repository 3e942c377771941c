#include "simulated_gpu/test_kernel.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace grader {
namespace {

// The second of two launches, whose kernel takes (float* data) and has `body`.
Estimate estimate_for(const std::string& body, uint32_t blocks, uint32_t threads,
                      size_t words = 1 << 20, SimulationOptions options = {},
                      const std::string& card = "h100") {
  TestKernel kernel(
      "\n" + std::string(body.find("cuda::") != kNowhere ? "#include <cuda/barrier>\n" : "") +
          "__global__ void k(float* data) {\n  const int i = blockIdx.x * blockDim.x + "
          "threadIdx.x;\n" +
          body + "\n}",
      Build::kOptimised, options, estimate::load_card(card));
  const DeviceAddress data = kernel.zeros(words);
  kernel.run(blocks, threads, data);
  const LaunchReport report = kernel.run(blocks, threads, data);
  REQUIRE(report.estimate.has_value());
  return report.estimate.value_or(Estimate{});
}

std::string limiter_for(const std::string& body, uint32_t blocks = 1056, uint32_t threads = 256) {
  return std::string(name_of(estimate_for(body, blocks, threads).limit()));
}

std::string repeated(const std::string& type, const std::string& step) {
  return type + " x = data[i];\nfor (int n = 0; n < 256; ++n) x = " + step + ";\ndata[i] = x;";
}

TEST_CASE("the estimate names what limits a kernel") {
  CHECK(limiter_for("data[i] = 1;", 4) == "launch-overhead");
  CHECK(limiter_for("data[i] = 1;", 30000, 32) == "block-launch");
  CHECK(limiter_for("atomicAdd(data, 1.0f);") == "atomics");
  CHECK(limiter_for(repeated("double", "x * x + 0.5 * x + 0.1")) == "fp64");
  CHECK(limiter_for(repeated("float", "__sinf(x)")) == "special-functions");
  CHECK(limiter_for(repeated("float", "x + __ldcg(data + 4096 + n * 32 + (int)x)"), 1, 32) ==
        "latency");
  CHECK(limiter_for("__shared__ float s[32][32];\nfor (int n = threadIdx.x; n < 1024; n += 256) "
                    "s[n / 32][n % 32] = n;\n__syncthreads();\n" +
                    repeated("float", "x + s[i % 32][(n + (int)x) % 32] * 0")) == "shared-memory");
}

TEST_CASE("data that the launch before left in L2 costs no DRAM, and more than fits does") {
  const Estimate small = estimate_for("data[i] += 1;", 8192, 256, 1 << 21);
  CHECK(small.dram_bytes == 0);
  CHECK(small.l2.rate() == 1);
  const Estimate large = estimate_for("data[i] += 1;", 1 << 17, 256, 1 << 25);
  CHECK(large.limit() == Limiter::kDram);
  CHECK(large.dram_bytes == doctest::Approx(2.0 * 4 * (1 << 25)).epsilon(0.02));
}

TEST_CASE("a loop that a clock ends is a wait for it, and cuda::barrier's back-off is not") {
  const std::string wait =
      "__shared__ cuda::barrier<cuda::thread_scope_block> all;\n"
      "if (threadIdx.x == 0) init(&all, 256);\n__syncthreads();\nall.arrive_and_wait();\n";
  const std::string work = repeated("double", "x * x + 0.5 * x + 0.1");
  const Estimate waiting = estimate_for(wait + work, 1056, 256);
  CHECK(waiting.limit() == Limiter::kFp64);
  CHECK(waiting.microseconds ==
        doctest::Approx(estimate_for(work, 1056, 256).microseconds).epsilon(0.1));

  const std::string spin = "for (const long long t = clock64(); clock64() - t < 198000;) {}";
  CHECK(estimate_for(spin, 1, 32).running_microseconds() == doctest::Approx(100).epsilon(0.05));
}

TEST_CASE("neighbours' reads hit in L1") {
  const Estimate stencil = estimate_for(
      "data[i] = data[500000 + i] + data[500001 + i] + data[500002 + i] + data[500003 + i];", 1024,
      256);
  CHECK(stencil.l1.rate() > 0.5);
  CHECK(estimate_for("data[i] = data[500000 + i];", 1024, 256).l1.rate() < 0.05);
}

TEST_CASE(
    "a sample of the blocks gives the estimate of them all, and a faster card a shorter one") {
  const std::string body =
      "reinterpret_cast<float4*>(data)[i] = reinterpret_cast<float4*>(data)[i + (1 << 22)];";
  const Estimate whole = estimate_for(body, 1 << 14, 256, 1 << 25);
  const Estimate sampled =
      estimate_for(body, 1 << 14, 256, 1 << 25, {.sampled_instructions = 200'000});
  CHECK(sampled.microseconds == doctest::Approx(whole.microseconds).epsilon(0.1));
  CHECK(estimate_for(body, 1 << 14, 256, 1 << 25, {.sampled_instructions = 200'000}, "h200")
            .microseconds < 0.85 * sampled.microseconds);
}

TEST_CASE("the lines share the running time, and the costly one has most of it") {
  const Estimate estimate = estimate_for(repeated("float", "__sinf(x)"), 1056, 256);
  double sum = 0;
  for (const LineTime& line : estimate.lines) sum += line.microseconds;
  CHECK(sum == doctest::Approx(estimate.running_microseconds()));
  const LineTime most = std::ranges::max(estimate.lines, {}, &LineTime::microseconds);
  CHECK(most.where.line == 4);
  CHECK(most.microseconds > 0.9 * sum);
}

TEST_CASE("a card's file of format 1 opens") {
  const estimate::Card card =
      estimate::load_card(fs::path(SOURCE_ROOT) / "grader/estimate/testdata/card-1.toml");
  CHECK(card.model == "NVIDIA H200");
  CHECK(card.l2_size.lost_mebibytes == 50.98);
  CHECK(card.device_microseconds.graph_node == 0.521);
}

TEST_CASE("a card's file is read strictly, and each complaint names its cause") {
  const ScratchFolder folder;
  const std::string shipped = read_file(data_root() / "grader/estimate/cards/h200.toml");
  const auto complaint = [&](const std::string& text) {
    write_file(folder / "lab card.toml", text);
    try {
      return estimate::load_card(folder / "lab card.toml").name;
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  const auto mentions = [](const std::string& text, const char* part) {
    return text.find(part) != std::string::npos;
  };
  CHECK(complaint("\xef\xbb\xbf" + replace_all(shipped, "\n", "\r\n")) == "lab-card");
  CHECK(mentions(complaint(replace_all(shipped, "count = 132", "count = 0")), "count"));
  CHECK(mentions(complaint(replace_all(shipped, "\nfence =", "\nfense =")), "fense"));
  CHECK(mentions(complaint(replace_all(shipped, "format = 1", "format = 2")), "format"));
  CHECK_THROWS_WITH_AS(
      estimate::load_card("a100"),
      "--card must be h100, h200, or a file from `grader gpu calibrate`, not 'a100'", Error);
}

}  // namespace
}  // namespace grader
