// Compares matrix-vector products with a thread, a warp or a block for each row.
#include <cooperative_groups.h>
#include <cub/block/block_reduce.cuh>

#include "timing.h"

namespace cg = cooperative_groups;

__global__ void thread_per_row(const float* A, const float* x, float* y, int m, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= m) return;
    float dot = 0.f;
    for (int j = 0; j < n; j++) dot += A[(size_t)i * n + j] * x[j];
    y[i] = dot;
}

__global__ void column_major(const float* A, const float* x, float* y, int m, int n) {
    __shared__ float xs[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    float dot = 0.f;
    for (int j0 = 0; j0 < n; j0 += 128) {
        xs[threadIdx.x] = x[j0 + threadIdx.x];
        __syncthreads();
#pragma unroll 16
        for (int j = 0; j < 128; j++) dot += A[(size_t)(j0 + j) * m + i] * xs[j];
        __syncthreads();
    }
    y[i] = dot;
}

template <int LANES>
__global__ void group_per_row(const float* __restrict__ A, const float* __restrict__ x, float* y, int n) {
    auto group = cg::tiled_partition<LANES>(cg::this_thread_block());
    int i = (blockIdx.x * blockDim.x + threadIdx.x) / LANES;
    float dot = 0.f;
    for (int j = group.thread_rank(); j < n; j += LANES) dot += A[(size_t)i * n + j] * x[j];
    for (int d = LANES / 2; d > 0; d /= 2) dot += group.shfl_down(dot, d);
    if (group.thread_rank() == 0) y[i] = dot;
}

__global__ void block_per_row(const float4* __restrict__ A, const float4* __restrict__ x, float* y, int n4) {
    using Reduce = cub::BlockReduce<float, 256>;
    __shared__ Reduce::TempStorage scratch;
    float dot = 0.f;
    for (int j = threadIdx.x; j < n4; j += 256) {
        float4 a = A[(size_t)blockIdx.x * n4 + j], v = x[j];
        dot += a.x * v.x + a.y * v.y + a.z * v.z + a.w * v.w;
    }
    dot = Reduce(scratch).Sum(dot);
    if (threadIdx.x == 0) y[blockIdx.x] = dot;
}

int main() {
    Buffer<float> A(11008 * 4096), x(random_values<float>(1 << 18, 9, 0.5)), y(400000);
    const float4 *A4 = (float4*)A.data, *x4 = (float4*)x.data;

    time_launch("thread-5000x3000", [&] { thread_per_row<<<40, 128>>>(A, x, y, 5000, 3000); });
    time_launch("column-major-16384x2048", [&] { column_major<<<128, 128>>>(A, x, y, 16384, 2048); });
    time_launch("warp-8192x4096", [&] { group_per_row<32><<<1024, 256>>>(A, x, y, 4096); });
    time_launch("warp-400x12000", [&] { group_per_row<32><<<100, 128>>>(A, x, y, 12000); });
    time_launch("eight-lanes-400000x40", [&] { group_per_row<8><<<12500, 256>>>(A, x, y, 40); });
    time_launch("block-11008x4096", [&] { block_per_row<<<11008, 256>>>(A4, x4, y, 1024); });
    time_launch("block-48x262144", [&] { block_per_row<<<48, 256>>>(A4, x4, y, 65536); });
    return 0;
}
