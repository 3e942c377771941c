// Compares wmma products fed from global memory and from plain or padded shared tiles.
#include <cuda_fp16.h>
#include <mma.h>

#include "timing.h"

using namespace nvcuda;
using FragA = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using FragB = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>;
using FragC = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

// Each warp owns F x F fragments.
template <int F>
__global__ void from_global(const half* A, const half* B, float* C, int n, int k) {
    int row = (blockIdx.y * blockDim.y + threadIdx.y) * 16 * F;
    int col = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16 * F;
    FragA a[F];
    FragB b[F];
    FragC c[F][F];
    for (int i = 0; i < F; i++)
        for (int j = 0; j < F; j++) wmma::fill_fragment(c[i][j], 0.0f);
    for (int p = 0; p < k; p += 16) {
#pragma unroll
        for (int i = 0; i < F; i++) {
            wmma::load_matrix_sync(a[i], A + (row + 16 * i) * k + p, k);
            wmma::load_matrix_sync(b[i], B + p * n + col + 16 * i, n);
        }
#pragma unroll
        for (int e = 0; e < F * F; e++) wmma::mma_sync(c[e / F][e % F], a[e / F], b[e % F], c[e / F][e % F]);
    }
#pragma unroll
    for (int e = 0; e < F * F; e++)
        wmma::store_matrix_sync(C + (row + e / F * 16) * n + col + e % F * 16, c[e / F][e % F], n, wmma::mem_row_major);
}

template <int PAD>
__global__ void from_shared(const half* A, const half* B, float* C, int n, int k) {
    __shared__ __align__(32) half As[64][64 + PAD], Bs[64][64 + PAD];
    int warp = threadIdx.x / 32, row = warp / 2 * 32, col = warp % 2 * 32;
    int top = blockIdx.y * 64, left = blockIdx.x * 64;
    FragC c[4];
    for (int e = 0; e < 4; e++) wmma::fill_fragment(c[e], 0.0f);
    for (int p0 = 0; p0 < k; p0 += 64) {
        for (int r = threadIdx.x / 8, x = threadIdx.x % 8 * 8; r < 64; r += 16) {
            *(int4*)&As[r][x] = *(const int4*)&A[(top + r) * k + p0 + x];
            *(int4*)&Bs[r][x] = *(const int4*)&B[(p0 + r) * n + left + x];
        }
        __syncthreads();
#pragma unroll
        for (int p = 0; p < 64; p += 16) {
            FragA a[2];
            FragB b[2];
#pragma unroll
            for (int i = 0; i < 2; i++) {
                wmma::load_matrix_sync(a[i], &As[row + 16 * i][p], 64 + PAD);
                wmma::load_matrix_sync(b[i], &Bs[p][col + 16 * i], 64 + PAD);
            }
#pragma unroll
            for (int e = 0; e < 4; e++) wmma::mma_sync(c[e], a[e / 2], b[e % 2], c[e]);
        }
        __syncthreads();
    }
#pragma unroll
    for (int e = 0; e < 4; e++)
        wmma::store_matrix_sync(C + (top + row + e / 2 * 16) * n + left + col + e % 2 * 16, c[e], n, wmma::mem_row_major);
}

int main() {
    std::vector<half> values(1 << 20);
    for (half& v : values) v = __float2half(next_random() % 16 * 0.125f - 1.0f);
    Buffer<half> A(values), B(values);
    Buffer<float> C(3072 * 3072);

    time_launch("warp-per-block-n768", [&] { from_global<1><<<dim3(48, 48), 32>>>(A, B, C, 768, 768); });
    time_launch("global-n1024", [&] { from_global<1><<<dim3(16, 16), dim3(128, 4)>>>(A, B, C, 1024, 1024); });
    time_launch("global-128x128x8192", [&] { from_global<1><<<dim3(4, 4), dim3(64, 2)>>>(A, B, C, 128, 8192); });
    time_launch("global-2x2-n1024", [&] { from_global<2><<<dim3(16, 16), dim3(64, 2)>>>(A, B, C, 1024, 1024); });
    time_launch("global-2x2-3072x3072x32", [&] { from_global<2><<<dim3(48, 48), dim3(64, 2)>>>(A, B, C, 3072, 32); });
    time_launch("shared-n1024", [&] { from_shared<0><<<dim3(16, 16), 128>>>(A, B, C, 1024, 1024); });
    time_launch("shared-padded-n1024", [&] { from_shared<8><<<dim3(16, 16), 128>>>(A, B, C, 1024, 1024); });
    return 0;
}
