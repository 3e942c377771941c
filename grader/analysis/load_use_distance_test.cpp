#include "simulated_gpu/test_kernel.h"
#include "support/text.h"

namespace grader {
namespace {

// Two copies are started together. One is awaited after 10 multiply-adds, the other after 30.
constexpr const char* kTwoCopies = R"(
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#pragma nv_diag_suppress static_var_with_dynamic_init

template <int kCount>
__device__ void work(float& x) {
#pragma unroll
  for (int i = 0; i < kCount; ++i) asm volatile("fma.rn.f32 %0, %0, %0, %0;" : "+f"(x)::"memory");
}

__global__ void k(const float* in, float* out) {
  __shared__ __align__(16) float tiles[2][64];
  __shared__ cuda::barrier<cuda::thread_scope_block> landed[2];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cooperative_groups::this_thread_block();
  const int t = threadIdx.x;
  if (t < 2) init(&landed[t], 64);
  auto pipeline = cuda::make_pipeline(block, &state);
  float x = t;
#pragma unroll
  for (int i = 0; i < 2; ++i) { START; }
  work<10>(x);
  { const int i = 0; WAIT; }
  work<20>(x);
  { const int i = 1; WAIT; }
  out[64 * blockIdx.x + t] = x + tiles[0][t] + tiles[1][t];
})";

double distance_with(const std::string& start, const std::string& wait) {
  TestKernel kernel(replace_all(replace_all(kTwoCopies, "START", start), "WAIT", wait),
                    Build::kOptimised);
  const LaunchReport report = kernel.run(3, 64, kernel.zeros(128), kernel.zeros(192));
  CHECK(findings_of(report) == "");
  return report.load_use_distance;
}

TEST_CASE("an asynchronous copy is used at its own wait, however that is written") {
  const std::string element = "&tiles[i][t], in + 64 * i + t";
  CHECK(distance_with("__pipeline_memcpy_async(" + element + ", 4); __pipeline_commit()",
                      "__pipeline_wait_prior(1 - i)") == 20);
  CHECK(distance_with("pipeline.producer_acquire(); cuda::memcpy_async(" + element +
                          ", 4, pipeline); pipeline.producer_commit()",
                      "pipeline.consumer_wait(); pipeline.consumer_release()") == 20);

  const std::string bulk =
      "cuda::memcpy_async(block, tiles[i], in + 64 * i, cuda::aligned_size_t<16>(256), landed[i])";
  const std::string each = "cuda::memcpy_async(" + element + ", 4, landed[i])";
  CHECK(distance_with(each, "landed[i].arrive_and_wait()") == 20);
  CHECK(distance_with(bulk, "landed[i].arrive_and_wait()") == 20);

  // A cp.async that is older than the awaited one has landed too.
  CHECK(distance_with(each, "landed[1 - i].arrive_and_wait()") == 10);
  CHECK(distance_with(bulk + "; landed[i].arrive_and_wait()", "") == 0);
}

}  // namespace
}  // namespace grader
