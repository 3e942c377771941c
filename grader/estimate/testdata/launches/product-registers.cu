// Compares register-tiled products: patch sizes, flat and 2-D shared arrays, and float4 accesses.
#include "timing.h"

// Each thread owns TM x TN adjacent outputs.
template <int BM, int BN, int BK, int TM, int TN>
__global__ void __launch_bounds__(BM * BN / (TM * TN)) gemm_flat(const float* A, const float* B, float* C, int N, int K) {
  constexpr int THREADS = BM * BN / (TM * TN);
  __shared__ float As[BM * BK], Bs[BK * BN];
  const int tr = threadIdx.x / (BN / TN), tc = threadIdx.x % (BN / TN);
  A += blockIdx.y * BM * K;
  B += blockIdx.x * BN;
  C += blockIdx.y * BM * N + blockIdx.x * BN;
  float acc[TM * TN] = {}, ra[TM], rb[TN];
  for (int k0 = 0; k0 < K; k0 += BK) {
    for (int e = threadIdx.x; e < BM * BK; e += THREADS) As[e] = A[e / BK * K + k0 + e % BK];
    for (int e = threadIdx.x; e < BK * BN; e += THREADS) Bs[e] = B[(k0 + e / BN) * N + e % BN];
    __syncthreads();
    for (int k = 0; k < BK; ++k) {
      for (int i = 0; i < TM; ++i) ra[i] = As[(tr * TM + i) * BK + k];
      for (int j = 0; j < TN; ++j) rb[j] = Bs[k * BN + tc * TN + j];
      for (int i = 0; i < TM; ++i)
        for (int j = 0; j < TN; ++j) acc[i * TN + j] += ra[i] * rb[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < TM; ++i)
    for (int j = 0; j < TN; ++j) C[(tr * TM + i) * N + tc * TN + j] = acc[i * TN + j];
}

// Each thread owns 8 x 8 outputs, adjacent or 16 apart.
template <bool SPREAD>
__global__ void gemm_2d(const float* A, const float* B, float* C, int N, int K) {
  __shared__ float As[128][16], Bs[16][128];
  const int tx = threadIdx.x, ty = threadIdx.y, top = blockIdx.y * 128, left = blockIdx.x * 128;
  auto place = [](int thread, int i) { return SPREAD ? thread + 16 * i : thread * 8 + i; };
  float acc[8][8] = {};
  for (int k0 = 0; k0 < K; k0 += 16) {
    for (int i = 0; i < 8; ++i) {
      As[ty + 16 * i][tx] = A[(top + ty + 16 * i) * K + k0 + tx];
      Bs[ty][tx + 16 * i] = B[(k0 + ty) * N + left + tx + 16 * i];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; ++k)
#pragma unroll
      for (int i = 0; i < 8; ++i)
#pragma unroll
        for (int j = 0; j < 8; ++j) acc[i][j] += As[place(ty, i)][k] * Bs[k][place(tx, j)];
    __syncthreads();
  }
  for (int i = 0; i < 8; ++i)
    for (int j = 0; j < 8; ++j) C[(top + place(ty, i)) * N + left + place(tx, j)] = acc[i][j];
}

__global__ void __launch_bounds__(256) gemm_float4(const float* A, const float* B, float* C, int N, int K) {
  __shared__ __align__(16) float At[8][128], Bs[8][128];
  const int t = threadIdx.x, tr = t / 16 * 4, tc = t % 16 * 4, top = blockIdx.y * 128, left = blockIdx.x * 128;
  float acc[8][8] = {};
  for (int k0 = 0; k0 < K; k0 += 8) {
    float4 a = *(const float4*)&A[(top + t / 2) * K + k0 + t % 2 * 4];
    At[t % 2 * 4 + 0][t / 2] = a.x;
    At[t % 2 * 4 + 1][t / 2] = a.y;
    At[t % 2 * 4 + 2][t / 2] = a.z;
    At[t % 2 * 4 + 3][t / 2] = a.w;
    *(float4*)&Bs[t / 32][t % 32 * 4] = *(const float4*)&B[(k0 + t / 32) * N + left + t % 32 * 4];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; ++k) {
      float4 a0 = *(float4*)&At[k][tr], a1 = *(float4*)&At[k][tr + 64];
      float4 b0 = *(float4*)&Bs[k][tc], b1 = *(float4*)&Bs[k][tc + 64];
      float ra[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
      float rb[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
      for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; ++j) acc[i][j] += ra[i] * rb[j];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    float* row = &C[(top + tr + i / 4 * 64 + i % 4) * N + left + tc];
    *(float4*)row = make_float4(acc[i][0], acc[i][1], acc[i][2], acc[i][3]);
    *(float4*)(row + 64) = make_float4(acc[i][4], acc[i][5], acc[i][6], acc[i][7]);
  }
}

int main() {
  Buffer<float> A(random_values<float>(1 << 20, 64, 1.0 / 64)), B(random_values<float>(1 << 20, 64, 1.0 / 64));
  Buffer<float> C(2048 * 2048);
  const dim3 wide(16, 16);

  time_launch("flat-8x1-n640", [&] { gemm_flat<64, 64, 8, 8, 1><<<dim3(10, 10), 512>>>(A, B, C, 640, 640); });
  time_launch("flat-4x4-1024x1024x512", [&] { gemm_flat<64, 64, 16, 4, 4><<<wide, 256>>>(A, B, C, 1024, 512); });
  time_launch("flat-8x8-n768", [&] { gemm_flat<128, 128, 8, 8, 8><<<dim3(6, 6), 256>>>(A, B, C, 768, 768); });
  time_launch("flat-8x8-2048x2048x192", [&] { gemm_flat<128, 128, 8, 8, 8><<<wide, 256>>>(A, B, C, 2048, 192); });
  time_launch("2d-8x8-2048x2048x192", [&] { gemm_2d<false><<<wide, dim3(16, 16)>>>(A, B, C, 2048, 192); });
  time_launch("2d-8x8-spread-1408x1536x384", [&] { gemm_2d<true><<<dim3(12, 11), dim3(16, 16)>>>(A, B, C, 1536, 384); });
  time_launch("float4-8x8-2048x2048x256", [&] { gemm_float4<<<wide, 256>>>(A, B, C, 2048, 256); });
  return 0;
}
