// Compares occupancy limited by shared memory or registers, and more work a thread as the remedy.
#include "timing.h"

// Reverses each block's segment. The launch may reserve far more shared memory than this needs.
template <int ITEMS>
__global__ void reverse_segments(const float* __restrict__ in, float* __restrict__ out) {
    extern __shared__ float staged[];
    const int length = blockDim.x * ITEMS, base = blockIdx.x * length;
#pragma unroll
    for (int k = 0; k < ITEMS; k++) staged[k * blockDim.x + threadIdx.x] = in[base + k * blockDim.x + threadIdx.x];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < ITEMS; k++) {
        int at = k * blockDim.x + threadIdx.x;
        out[base + at] = staged[length - 1 - at];
    }
}

// Each thread keeps a ring of CELLS values live through all the steps.
template <int CELLS, int MIN_BLOCKS>
__global__ void __launch_bounds__(256, MIN_BLOCKS) smooth_rings(const float* in, float* out, int steps) {
    const int id = blockIdx.x * 256 + threadIdx.x, threads = gridDim.x * 256;
    float ring[CELLS];
#pragma unroll
    for (int c = 0; c < CELLS; c++) ring[c] = in[c * threads + id];
    for (int s = 0; s < steps; s++) {
#pragma unroll
        for (int c = 0; c < CELLS; c++) ring[c] = fmaf(0.01f, ring[(c + 1) % CELLS], ring[c]);
    }
#pragma unroll
    for (int c = 0; c < CELLS; c++) out[c * threads + id] = ring[c];
}

int main() {
    const int n = 12 << 20, KB = 1024;
    Buffer<float> in(random_values<float>(n, 512, 0.01)), out(n);
    check(cudaFuncSetAttribute(reverse_segments<1>, cudaFuncAttributeMaxDynamicSharedMemorySize, 160 * KB));
    check(cudaFuncSetAttribute(reverse_segments<16>, cudaFuncAttributeMaxDynamicSharedMemorySize, 160 * KB));

    time_launch("shared-1kb", [&] { reverse_segments<1><<<n / 256, 256, KB>>>(in, out); });
    time_launch("shared-48kb", [&] { reverse_segments<1><<<n / 256, 256, 48 * KB>>>(in, out); });
    time_launch("shared-160kb-b128", [&] { reverse_segments<1><<<n / 128, 128, 160 * KB>>>(in, out); });
    time_launch("shared-160kb-16-items", [&] { reverse_segments<16><<<n / 4096, 256, 160 * KB>>>(in, out); });
    time_launch("ring-16", [&] { smooth_rings<16, 1><<<3000, 256>>>(in, out, 40); });
    time_launch("ring-160", [&] { smooth_rings<160, 1><<<300, 256>>>(in, out, 40); });
    time_launch("ring-80-capped-at-64-registers", [&] { smooth_rings<80, 4><<<600, 256>>>(in, out, 40); });
    return 0;
}
