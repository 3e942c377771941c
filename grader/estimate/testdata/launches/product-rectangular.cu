// Compares naive and tiled products of flat, deep and ragged shapes, with B as it is and transposed.
#include "timing.h"

__global__ void MatMul(const float* A, const float* B, float* C, int M, int N, int K) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < M && col < N) {
    float value = 0;
    for (int k = 0; k < K; ++k) value += A[row * K + k] * B[k * N + col];
    C[row * N + col] = value;
  }
}

__global__ void MatMulTransposedB(const float* A, const float* B, float* C, int M, int N, int K) {
  int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < M && col < N) {
    float value = 0;
    for (int k = 0; k < K; ++k) value += A[row * K + k] * B[col * K + k];
    C[row * N + col] = value;
  }
}

__global__ void MatMulIntoMemory(const float* A, const float* B, float* C, int M, int N, int K) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= M * N) return;
  C[i] = 0;
  for (int k = 0; k < K; ++k) C[i] += A[i / N * K + k] * B[k * N + i % N];
}

template <int W>
__global__ void MatMulTiled(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float As[W][W], Bs[W][W];
  int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * W + tx, row = blockIdx.y * W + ty;
  float value = 0;
  for (int phase = 0; phase < (K + W - 1) / W; ++phase) {
    As[ty][tx] = row < M && phase * W + tx < K ? A[row * K + phase * W + tx] : 0;
    Bs[ty][tx] = col < N && phase * W + ty < K ? B[(phase * W + ty) * N + col] : 0;
    __syncthreads();
    for (int k = 0; k < W; ++k) value += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = value;
}

static dim3 Grid(int M, int N, int W) { return dim3((N + W - 1) / W, (M + W - 1) / W); }

int main() {
  Buffer<float> A(random_values<float>(1 << 21, 100, 0.01)), B(random_values<float>(1 << 24, 100, 0.01)), C(1 << 22);
  time_launch("naive-600x900x250", [&] { MatMul<<<Grid(600, 900, 16), dim3(16, 16)>>>(A, B, C, 600, 900, 250); });
  time_launch("naive-8x4096x4096", [&] { MatMul<<<128, dim3(32, 8)>>>(A, B, C, 8, 4096, 4096); });
  time_launch("transposed-b-256x300x784", [&] { MatMulTransposedB<<<Grid(256, 300, 16), dim3(16, 16)>>>(A, B, C, 256, 300, 784); });
  time_launch("into-memory-400", [&] { MatMulIntoMemory<<<625, 256>>>(A, B, C, 400, 400, 400); });
  time_launch("tiled-600x900x250", [&] { MatMulTiled<16><<<Grid(600, 900, 16), dim3(16, 16)>>>(A, B, C, 600, 900, 250); });
  time_launch("tiled-96x96x10000", [&] { MatMulTiled<16><<<Grid(96, 96, 16), dim3(16, 16)>>>(A, B, C, 96, 96, 10000); });
  time_launch("tiled-32-1800x1800x60", [&] { MatMulTiled<32><<<Grid(1800, 1800, 32), dim3(32, 32)>>>(A, B, C, 1800, 1800, 60); });
  return 0;
}
