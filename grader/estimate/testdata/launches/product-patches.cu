// Compares products that keep a patch of the result in registers, with and without shared tiles.
#include "timing.h"

// A is m by k, B is k by n, and every size is a multiple of its tile.
template <int BM, int BN, int BK, int PM, int PN>
__global__ void __launch_bounds__(BM / PM * (BN / PN)) patches(const float* a, const float* b, float* c, int n, int k) {
  constexpr int THREADS = BM / PM * (BN / PN);
  __shared__ float left[BK][BM + 4], right[BK][BN];
  const int px = threadIdx.x % (BN / PN) * PN, py = threadIdx.x / (BN / PN) * PM;
  a += blockIdx.y * BM * k;
  b += blockIdx.x * BN;
  float sum[PM][PN] = {};
  for (int k0 = 0; k0 < k; k0 += BK) {
    for (int e = threadIdx.x; e < BM * BK; e += THREADS) left[e % BK][e / BK] = a[e / BK * k + k0 + e % BK];
    for (int e = threadIdx.x; e < BK * BN; e += THREADS) right[e / BN][e % BN] = b[(k0 + e / BN) * n + e % BN];
    __syncthreads();
#pragma unroll
    for (int d = 0; d < BK; d++)
#pragma unroll
      for (int i = 0; i < PM; i++)
#pragma unroll
        for (int j = 0; j < PN; j++) sum[i][j] += left[d][py + i] * right[d][px + j];
    __syncthreads();
  }
  for (int i = 0; i < PM; i++)
    for (int j = 0; j < PN; j++) c[(blockIdx.y * BM + py + i) * n + blockIdx.x * BN + px + j] = sum[i][j];
}

__global__ void patches_from_global(const float* __restrict__ a, const float4* __restrict__ b, float4* c, int n4, int k) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = 4 * (blockIdx.y * blockDim.y + threadIdx.y);
  float4 sum[4] = {};
  for (int d = 0; d < k; d++) {
    float4 v = b[d * n4 + x];
    for (int i = 0; i < 4; i++) {
      float u = a[(y + i) * k + d];
      sum[i].x += u * v.x;
      sum[i].y += u * v.y;
      sum[i].z += u * v.z;
      sum[i].w += u * v.w;
    }
  }
  for (int i = 0; i < 4; i++) c[(y + i) * n4 + x] = sum[i];
}

int main() {
  Buffer<float> a(random_values<float>(1 << 21, 64, 0.01)), b(random_values<float>(1 << 21, 64, 0.01)), c(1 << 24);
  time_launch("2x2-640", [&] { patches<32, 32, 16, 2, 2><<<dim3(20, 20), 256>>>(a, b, c, 640, 640); });
  time_launch("8x1-768x768x512", [&] { patches<64, 32, 8, 8, 1><<<dim3(24, 12), 256>>>(a, b, c, 768, 512); });
  time_launch("4x4-1280x1280x320", [&] { patches<64, 64, 16, 4, 4><<<dim3(20, 20), 256>>>(a, b, c, 1280, 320); });
  time_launch("8x4-384x384x2048", [&] { patches<64, 64, 8, 8, 4><<<dim3(6, 6), 128>>>(a, b, c, 384, 2048); });
  time_launch("8x8-2048x2048x192", [&] { patches<128, 128, 8, 8, 8><<<dim3(16, 16), 256>>>(a, b, c, 2048, 192); });
  time_launch("4x4-4096x4096x32", [&] { patches<64, 64, 16, 4, 4><<<dim3(64, 64), 256>>>(a, b, c, 4096, 32); });
  time_launch("4x4-no-shared-1024x1024x400", [&] {
    patches_from_global<<<dim3(16, 32), dim3(16, 8)>>>(a, (const float4*)b.data, (float4*)c.data, 256, 400);
  });
  return 0;
}
