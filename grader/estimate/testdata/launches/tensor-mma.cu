// Compares mma.sync in dependent and independent chains, and products fed by plain loads or ldmatrix.
#include <cuda_fp16.h>

#include "timing.h"

__device__ __forceinline__ void mma_f16(float (&d)[4], const uint32_t (&a)[4], uint32_t b0, uint32_t b1) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
}

__device__ __forceinline__ void load_matrices(uint32_t (&r)[4], const void* row) {
  uint32_t address = __cvta_generic_to_shared(row);
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3]) : "r"(address) : "memory");
}

template <int Chains>
__global__ void chains(const uint32_t* in, float* out, int rounds) {
  const uint32_t* mine = in + threadIdx.x * 32;
  uint32_t a[4] = {mine[0], mine[1], mine[2], mine[3]}, b[Chains];
  float d[Chains][4] = {};
  for (int c = 0; c < Chains; c++) b[c] = mine[4 + c];
  for (int r = 0; r < rounds; r++)
#pragma unroll
    for (int c = 0; c < Chains; c++) mma_f16(d[c], a, b[c], b[c]);
  float sum = 0;
  for (int c = 0; c < Chains; c++) sum += d[c][0] + d[c][1] + d[c][2] + d[c][3];
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// Both operands are stored with k along their rows, two halves to a word.
__global__ void gemm_direct(const uint32_t* a, const uint32_t* bt, float* c, int n, int words) {
  int lane = threadIdx.x % 32, g = lane / 4, t = lane % 4;
  int row = blockIdx.y * 16 + g, col = (blockIdx.x * 4 + threadIdx.x / 32) * 8;
  float d[4] = {};
  for (int w = t; w < words + t; w += 8) {
    uint32_t fa[4] = {a[row * words + w], a[(row + 8) * words + w], a[row * words + w + 4], a[(row + 8) * words + w + 4]};
    mma_f16(d, fa, bt[(col + g) * words + w], bt[(col + g) * words + w + 4]);
  }
  *(float2*)&c[row * n + col + 2 * t] = make_float2(d[0], d[1]);
  *(float2*)&c[(row + 8) * n + col + 2 * t] = make_float2(d[2], d[3]);
}

template <bool Swizzle>
__global__ void gemm_ldmatrix(const uint4* a, const uint4* bt, float* c, int n, int chunks) {
  __shared__ uint4 sa[64][8], sb[64][8];
  auto slot = [](int row, int chunk) { return Swizzle ? chunk ^ row % 8 : chunk; };
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float d[8][4] = {};
  for (int first = 0; first < chunks; first += 8) {
    for (int r = threadIdx.x / 8, x = threadIdx.x % 8; r < 64; r += 16) {
      sa[r][slot(r, x)] = a[(blockIdx.y * 64 + r) * chunks + first + x];
      sb[r][slot(r, x)] = bt[(blockIdx.x * 64 + r) * chunks + first + x];
    }
    __syncthreads();
#pragma unroll
    for (int x = 0; x < 8; x += 2) {
      uint32_t fa[4], fb[4];
      load_matrices(fa, &sa[warp * 16 + lane % 16][slot(lane, x + lane / 16)]);
#pragma unroll
      for (int j = 0; j < 4; j++) {
        load_matrices(fb, &sb[j * 16 + lane % 16][slot(lane, x + lane / 16)]);
        mma_f16(d[2 * j], fa, fb[0], fb[2]);
        mma_f16(d[2 * j + 1], fa, fb[1], fb[3]);
      }
    }
    __syncthreads();
  }
  float* corner = c + (blockIdx.y * 64 + warp * 16 + lane / 4) * n + blockIdx.x * 64 + lane % 4 * 2;
#pragma unroll
  for (int j = 0; j < 8; j++) {
    *(float2*)(corner + 8 * j) = make_float2(d[j][0], d[j][1]);
    *(float2*)(corner + 8 * n + 8 * j) = make_float2(d[j][2], d[j][3]);
  }
}

int main() {
  std::vector<__half> host(1280 * 1024);
  for (__half& h : host) h = __float2half(next_random() % 9 * 0.0625f - 0.25f);
  Buffer<__half> a(host), b(host);
  Buffer<float> c(1280 * 1280);
  const uint32_t *aw = (uint32_t*)a.data, *bw = (uint32_t*)b.data;
  const uint4 *av = (uint4*)a.data, *bv = (uint4*)b.data;

  time_launch("one-chain-one-warp", [&] { chains<1><<<1, 32>>>(aw, c, 30000); });
  time_launch("four-chains-16-blocks", [&] { chains<4><<<16, 128>>>(aw, c, 2500); });
  time_launch("eight-chains-full", [&] { chains<8><<<132, 256>>>(aw, c, 256); });
  time_launch("direct-n768", [&] { gemm_direct<<<dim3(24, 48), 128>>>(aw, bw, c, 768, 384); });
  time_launch("ldmatrix-n1024", [&] { gemm_ldmatrix<false><<<dim3(16, 16), 128>>>(av, bv, c, 1024, 128); });
  time_launch("ldmatrix-swizzled-1280x1280x1024", [&] { gemm_ldmatrix<true><<<dim3(20, 20), 128>>>(av, bv, c, 1280, 128); });
  return 0;
}
