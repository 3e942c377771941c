// Rates and latencies inside one multiprocessor, in cycles for a warp's instruction.
#include <cuda_fp16.h>

#include "measure.cuh"

namespace {

constexpr int kUnrolled = 16, kWords = 2048, kConstants = 4096;
__constant__ uint32_t constants[kConstants];

__global__ void end_at_once() {}

struct Place {
  uint32_t* shared;
  uint32_t* global;
  uint32_t zero;  // Which the compiler cannot know.
};

// Each thread applies `step` to kChains values, round after round.
template <int kChains, class T, class Step>
__global__ void repeat(Step step, size_t rounds, uint32_t* global, uint32_t zero) {
  __shared__ uint32_t shared[kWords];
  for (int i = threadIdx.x; i < kWords; i += blockDim.x) shared[i] = zero;
  __syncthreads();
  T values[kChains];
  for (int chain = 0; chain < kChains; ++chain)
    values[chain] = T{} + reinterpret_cast<T*>(shared)[threadIdx.x % 32 + chain];
#pragma unroll 1
  for (int round = 0; round < rounds; round += kUnrolled) {
#pragma unroll
    for (int i = 0; i < kUnrolled * kChains; ++i)
      values[i % kChains] = step(values[i % kChains], Place{shared, global, zero});
  }
  for (int chain = 0; chain < kChains && zero != 0; ++chain)
    reinterpret_cast<T*>(global)[chain] = values[chain];
}

template <int kChains, class T, class Step>
double cycles_per_round(Step step, int blocks, int threads) {
  return cycles_per_microsecond * microseconds_each(1024, [&](size_t rounds) {
           repeat<kChains, T>
               <<<blocks, threads>>>(step, rounds, reinterpret_cast<uint32_t*>(memory), 0);
         });
}

template <class T = uint32_t, class Step>
double interval(Step step) {
  constexpr int kChains = 4, kWarps = 32;
  return cycles_per_round<kChains, T>(step, card.multiProcessorCount, 32 * kWarps) /
         (kChains * kWarps);
}

template <class T = uint32_t, class Step>
double latency(Step step, int threads = 32) {
  return cycles_per_round<1, T>(step, 1, threads);
}

struct Fragment {
  float part[4];
  __device__ Fragment operator+(const Fragment& other) const { return other; }
};

__device__ Fragment multiply_tiles(Fragment sum, uint32_t halves) {
#if __CUDA_ARCH__ >= 800
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
      "{%0,%1,%2,%3};"
      : "+f"(sum.part[0]), "+f"(sum.part[1]), "+f"(sum.part[2]), "+f"(sum.part[3])
      : "r"(halves));
#else
  for (float& part : sum.part) {
    for (int k = 0; k < 16; ++k) part = part * part + halves;
  }
#endif
  return sum;
}

__device__ uint32_t load(const uint32_t* address) {
  return *static_cast<const volatile uint32_t*>(address);
}

__device__ uint32_t load_cached(const uint32_t* address) {
  uint32_t value;
  asm volatile("ld.global.ca.u32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}

__device__ uint32_t lane() { return threadIdx.x % 32; }

}  // namespace

#define STEP(type, ...) [=] __device__(type x, Place at) -> type { return __VA_ARGS__; }

void measure_multiprocessor() {
  cudaResourceDesc texels{.resType = cudaResourceTypeLinear};
  texels.res.linear = {memory, cudaCreateChannelDesc<uint32_t>(), 4 * kWords};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture;
  check(cudaCreateTextureObject(&texture, &texels, &sampling, nullptr));

  const auto fp64 = STEP(double, x* x + x);
  const auto special = STEP(float, __log2f(fabsf(x) + 2));
  const auto tensor = STEP(Fragment, multiply_tiles(x, at.zero));
  const auto shared = STEP(
      uint32_t, load(reinterpret_cast<uint32_t*>(reinterpret_cast<char*>(at.shared + lane()) + x)));
  const auto fetch = STEP(uint32_t, tex1Dfetch<uint32_t>(texture, x + lane()));
  const auto barrier = STEP(uint32_t, (__syncthreads(), x));

  std::puts("\n[multiprocessor]");
  print("count", card.multiProcessorCount);
  print("warps", card.maxThreadsPerMultiProcessor / 32);
  print("blocks", card.maxBlocksPerMultiProcessor);
  print("shared_kibibytes", card.sharedMemPerMultiprocessor / 1024);
  print("block_start_cycles",
        cycles_per_microsecond * card.multiProcessorCount *
            microseconds_each(100000, [](size_t blocks) { end_at_once<<<blocks, 32>>>(); }));

  std::puts("\n[interval_cycles]");
  print("fp32", interval<float>(STEP(float, x* x + x)));
  print("integer", interval(STEP(uint32_t, __funnelshift_l(x, x, x))));
  print("integer_multiply", interval(STEP(uint32_t, x * x + x)));
  print("half", interval<__half2>(STEP(__half2, __hfma2(x, x, x))));
  print("fp64", interval<double>(fp64));
  print("special_function", interval<float>(special));
  print("tensor", interval<Fragment>(tensor));
  print("wavefront", interval(STEP(uint32_t, load(at.shared + 32 * lane() + x))) / 32);
  print("l1_line", interval(STEP(uint32_t, load_cached(at.global + 33 * lane() + x))) / 32);
  print("shared_float_atomic",
        interval<float>(
            STEP(float, atomicAdd(reinterpret_cast<float*>(at.shared) + threadIdx.x, x + 1))));
  print("constant", interval(STEP(uint32_t, constants[x + lane()])) / 32);
  print("constant_miss",
        interval(STEP(uint32_t, scrambled(x + threadIdx.x + constants[x % kConstants]) >> 4)) / 32);
  print("texture", interval(fetch));
  print("barrier", (latency(barrier, 1024) - latency(barrier)) / 31);

  std::puts("\n[latency_cycles]");
  print("fp64", latency<double>(fp64));
  print("special_function", latency<float>(special));
  print("tensor", latency<Fragment>(tensor));
  print("shuffle", latency(STEP(uint32_t, __shfl_xor_sync(~0u, x, 1))));
  print("shared", latency(shared));
  print("constant", latency(STEP(uint32_t, constants[x])));
  print("texture", latency(fetch));
  print("fence", latency(STEP(uint32_t, (at.global[lane()] = x, __threadfence(), x))));
  print("barrier", latency(barrier));
  check(cudaDestroyTextureObject(texture));
}
