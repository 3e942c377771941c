// Compares float library functions with their fast intrinsics in a few everyday formulas.
#include "timing.h"

template <bool FAST>
__global__ void harmonics(const float* t, float* out, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = t[i], sum = 0.0f;
    for (int k = 1; k <= terms; k++) sum += FAST ? __sinf(k * x) : sinf(k * x);
    out[i] = sum;
}

template <bool FAST>
__global__ void softplusChain(const float* t, float* out, int depth) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = t[i];
    for (int k = 0; k < depth; k++) x = FAST ? __logf(1.0f + __expf(-x)) : logf(1.0f + expf(-x));
    out[i] = x;
}

__global__ void gammaCorrect(const float* in, float* out, float exponent) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = powf(in[i], exponent);
}

__global__ void gelu(const float* in, float* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = in[i];
    out[i] = 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
}

template <bool FAST>
__global__ void linePotential(const float* t, float* out, int charges) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float d = t[i], sum = 0.0f;
    for (int k = 0; k < charges; k++, d -= 0.05f)
        sum += FAST ? rsqrtf(d * d + 0.3f) : 1.0f / sqrtf(d * d + 0.3f);
    out[i] = sum;
}

int main() {
    const int n = 10240000;
    Buffer<float> in(random_values<float>(n, 3000, 0.001)), out(n);

    time_launch("sinf", [&] { harmonics<false><<<2000, 256>>>(in, out, 40); });
    time_launch("fast-sin", [&] { harmonics<true><<<2000, 256>>>(in, out, 200); });
    time_launch("logf-expf", [&] { softplusChain<false><<<4000, 128>>>(in, out, 32); });
    time_launch("fast-log-exp-few-warps", [&] { softplusChain<true><<<132, 64>>>(in, out, 5000); });
    time_launch("powf", [&] { gammaCorrect<<<n / 2 / 256, 256>>>(in, out, 0.4545f); });
    time_launch("gelu-tanhf", [&] { gelu<<<n / 512, 512>>>(in, out); });
    time_launch("one-over-sqrtf", [&] { linePotential<false><<<1500, 256>>>(in, out, 64); });
    time_launch("rsqrtf", [&] { linePotential<true><<<1500, 256>>>(in, out, 200); });
    return 0;
}
