// Compares lookup tables in global, constant and shared memory, and embedding rows by thread or warp.
#include "timing.h"

__constant__ float c_curve[1024];

__global__ void lookupGlobal(const unsigned short* keys, const float* __restrict__ curve, float* out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = curve[keys[i]];
}

__global__ void lookupConstant(const unsigned short* keys, float* out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = c_curve[keys[i]];
}

__global__ void lookupShared(const unsigned short* keys, const float* curve, float* out, int n) {
    __shared__ float s_curve[1024];
    for (int k = threadIdx.x; k < 1024; k += blockDim.x) s_curve[k] = curve[k];
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = s_curve[keys[i]];
}

__global__ void embedByThread(const int* tokens, const float* table, float* out, int count, int dim) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= count) return;
    const float* row = table + (size_t)tokens[t] * dim;
    for (int d = 0; d < dim; ++d) out[(size_t)t * dim + d] = row[d];
}

__global__ void embedByWarp(const int* tokens, const float* table, float* out, int count, int dim) {
    int t = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    if (t >= count) return;
    const float* row = table + (size_t)tokens[t] * dim;
    for (int d = threadIdx.x % 32; d < dim; d += 32) out[(size_t)t * dim + d] = row[d];
}

int main() {
    const int n = 1 << 23, vocabulary = 200000, dim = 160, count = 50000;
    std::vector<float> curve = random_values<float>(65536, 4096, 1.0 / 4096);
    check(cudaMemcpyToSymbol(c_curve, curve.data(), sizeof(c_curve)));
    std::vector<int> skewed(count);
    for (int& token : skewed) {
        uint32_t limit = 1 + next_random() % vocabulary;
        token = next_random() % limit;
    }

    Buffer<float> d_curve(curve), out(n), table((size_t)vocabulary * dim);
    Buffer<unsigned short> narrow(random_values<unsigned short>(n, 1024));
    Buffer<unsigned short> wide(random_values<unsigned short>(n, 65536));
    Buffer<unsigned short> four(random_values<unsigned short>(n, 4));
    Buffer<int> tokens(skewed);

    time_launch("global-4kb", [&] { lookupGlobal<<<1024, 256>>>(narrow, d_curve, out, n); });
    time_launch("global-256kb", [&] { lookupGlobal<<<1024, 256>>>(wide, d_curve, out, n); });
    time_launch("constant-1024-keys", [&] { lookupConstant<<<1024, 256>>>(narrow, out, n / 2); });
    time_launch("constant-4-keys", [&] { lookupConstant<<<1024, 256>>>(four, out, n); });
    time_launch("shared-4kb", [&] { lookupShared<<<1024, 256>>>(narrow, d_curve, out, n); });
    time_launch("embed-thread", [&] { embedByThread<<<(count + 127) / 128, 128>>>(tokens, table, out, count, dim); });
    time_launch("embed-warp", [&] { embedByWarp<<<count / 4, 128>>>(tokens, table, out, count, dim); });
    return 0;
}
