// expect: passed
// The copies signal a cuda::barrier, which also stands in for __syncthreads. Both tiles keep the
// layout that they have in global memory, so a thread makes one copy of 16 bytes for each.
#include <cuda_pipeline.h>

#include <cuda/barrier>

#pragma nv_diag_suppress static_var_with_dynamic_init
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__device__ void fetch(float4* slot, const float* source, bool exists) {
  if (exists) {
    __pipeline_memcpy_async(slot, source, 16);
  } else {
    *slot = make_float4(0, 0, 0, 0);
  }
}

__device__ void add_scaled(float4& total, float factor, float4 values) {
  total.x += factor * values.x;
  total.y += factor * values.y;
  total.z += factor * values.z;
  total.w += factor * values.w;
}

__global__ void __launch_bounds__(256, 2)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float4 left[2][256], right[2][256];
  __shared__ Barrier landed;
  const int t = threadIdx.x, top = 128 * blockIdx.y, edge = 128 * blockIdx.x;
  if (t == 0) init(&landed, 256);
  __syncthreads();

  const float* from_a = a + (top + t / 2) * k + t % 2 * 4;
  const float* from_b = b + t / 32 * n + edge + t % 32 * 4;
  const auto request = [&](int round) {
    const int remaining = k - 8 * round;
    fetch(&left[round & 1][t], from_a, top + t / 2 < m && t % 2 * 4 < remaining);
    fetch(&right[round & 1][t], from_b, t / 32 < remaining && edge + t % 32 * 4 < n);
    __pipeline_arrive_on(cuda::device::barrier_native_handle(landed));
    from_a += 8;
    from_b += 8 * n;
  };

  // A thread has every sixteenth row, and four columns in each half of the block's.
  float4 west[8] = {}, east[8] = {};
  request(0);
  for (int round = 0; 8 * round < k; ++round) {
    landed.arrive_and_wait();
    request(round + 1);
    const float4 *rows = left[round & 1] + t / 16 * 2, *columns = right[round & 1] + t % 16;
#pragma unroll
    for (int pair = 0; pair < 4; ++pair) {
      const float4* line = columns + 64 * pair;
      const float4 w0 = line[0], e0 = line[16], w1 = line[32], e1 = line[48];
#pragma unroll
      for (int r = 0; r < 8; ++r) {
        const float2 factors = reinterpret_cast<const float2*>(rows + 32 * r)[pair];
        add_scaled(west[r], factors.x, w0);
        add_scaled(east[r], factors.x, e0);
        add_scaled(west[r], factors.y, w1);
        add_scaled(east[r], factors.y, e1);
      }
    }
  }

  const int x = edge + t % 16 * 4;
#pragma unroll
  for (int r = 0; r < 8; ++r) {
    const int y = top + t / 16 + 16 * r;
    if (y >= m) break;
    float4* out = reinterpret_cast<float4*>(c + y * n + x);
    if (x < n) out[0] = west[r];
    if (x + 64 < n) out[16] = east[r];
  }
}
