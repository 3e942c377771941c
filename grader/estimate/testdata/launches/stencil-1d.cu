// Compares 1-D convolutions with the taps in global or constant memory, with a shared halo, and in registers.
#include "timing.h"

#define BLOCK 256

__constant__ float TAPS[129];

__global__ void conv_global(const float *in, const float *taps, float *out, int n, int radius) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float acc = 0.0f;
    for (int j = -radius; j <= radius; j++)
        if (i + j >= 0 && i + j < n) acc += in[i + j] * taps[j + radius];
    out[i] = acc;
}

template <int R>
__global__ void conv_constant(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < R || i >= n - R) return;
    float acc = 0.0f;
#pragma unroll
    for (int j = -R; j <= R; j++) acc += in[i + j] * TAPS[j + R];
    out[i] = acc;
}

template <int R>
__global__ void conv_shared(const float *in, float *out, int n) {
    __shared__ float window[BLOCK + 2 * R];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    window[threadIdx.x + R] = in[i];
    if (threadIdx.x < R) {
        window[threadIdx.x] = i >= R ? in[i - R] : 0.0f;
        window[threadIdx.x + R + BLOCK] = i + BLOCK < n ? in[i + BLOCK] : 0.0f;
    }
    __syncthreads();
    float acc = 0.0f;
    for (int j = 0; j <= 2 * R; j++) acc += window[threadIdx.x + j] * TAPS[j];
    out[i] = acc;
}

__global__ void conv_eight_outputs(const float *__restrict__ in, float *__restrict__ out, int n) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    if (first + 24 > n) return;
    float v[24];
    for (int k = 0; k < 24; k++) v[k] = in[first + k];
#pragma unroll
    for (int k = 0; k < 8; k++) {
        float acc = 0.0f;
        for (int j = 0; j < 17; j++) acc += v[k + j] * TAPS[j];
        out[first + k + 8] = acc;
    }
}

int main() {
    const int big = 1 << 24, mid = 5120000, small = 2048000;
    std::vector<float> h_taps = random_values<float>(129, 100, 0.001);
    check(cudaMemcpyToSymbol(TAPS, h_taps.data(), sizeof(TAPS)));
    Buffer<float> in(random_values<float>(big, 256)), out(big), taps(h_taps);

    time_launch("global-r8-2m", [&] { conv_global<<<small / BLOCK, BLOCK>>>(in, taps, out, small, 8); });
    time_launch("constant-r1-16m", [&] { conv_constant<1><<<big / BLOCK, BLOCK>>>(in, out, big); });
    time_launch("constant-r8-5m", [&] { conv_constant<8><<<mid / BLOCK, BLOCK>>>(in, out, mid); });
    time_launch("shared-r3-16m", [&] { conv_shared<3><<<big / BLOCK, BLOCK>>>(in, out, big); });
    time_launch("shared-r8-5m", [&] { conv_shared<8><<<mid / BLOCK, BLOCK>>>(in, out, mid); });
    time_launch("shared-r64-2m", [&] { conv_shared<64><<<small / BLOCK, BLOCK>>>(in, out, small); });
    time_launch("eight-outputs-r8-16m", [&] { conv_eight_outputs<<<big / 8 / BLOCK, BLOCK>>>(in, out, big); });
    return 0;
}
