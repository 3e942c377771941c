// Compares untiled matrix products: index orders, a transposed operand, and sums kept in memory.
#include "timing.h"

__global__ void matmul(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < M && col < N) {
        float sum = 0.0f;
        for (int k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + col];
        C[row * N + col] = sum;
    }
}

__global__ void matmulRowFromX(const float* A, const float* B, float* C, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int col = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++) sum += A[row * n + k] * B[k * n + col];
        C[row * n + col] = sum;
    }
}

__global__ void matmulTransposedB(const float* A, const float* Bt, float* C, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && col < n) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++) sum += A[row * n + k] * Bt[col * n + k];
        C[row * n + col] = sum;
    }
}

__global__ void matmulSumInMemory(const float* A, const float* B, float* C, int n) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n && col < n) {
        C[row * n + col] = 0.0f;
        for (int k = 0; k < n; k++) C[row * n + col] += A[row * n + k] * B[k * n + col];
    }
}

__global__ void matmulThreadPerRow(const float* A, const float* B, float* C, int n) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    for (int col = 0; col < n; col++) {
        float sum = 0.0f;
        for (int k = 0; k < n; k++) sum += A[row * n + k] * B[k * n + col];
        C[row * n + col] = sum;
    }
}

int main() {
    Buffer<float> A(random_values<float>(1 << 20, 100, 0.01)), B(random_values<float>(1 << 20, 100, 0.01));
    Buffer<float> C(1500 * 1500);
    dim3 b16(16, 16), b32(32, 32);

    time_launch("naive-16-n512", [&] { matmul<<<dim3(32, 32), b16>>>(A, B, C, 512, 512, 512); });
    time_launch("naive-32-1500x1500x24", [&] { matmul<<<dim3(47, 47), b32>>>(A, B, C, 1500, 1500, 24); });
    time_launch("naive-16-64x64x10000", [&] { matmul<<<dim3(4, 4), b16>>>(A, B, C, 64, 64, 10000); });
    time_launch("row-from-x-32-n320", [&] { matmulRowFromX<<<dim3(10, 10), b32>>>(A, B, C, 320); });
    time_launch("transposed-b-n360", [&] { matmulTransposedB<<<dim3(23, 23), b16>>>(A, B, C, 360); });
    time_launch("sum-in-memory-n350", [&] { matmulSumInMemory<<<dim3(22, 22), b16>>>(A, B, C, 350); });
    time_launch("thread-per-row-n200", [&] { matmulThreadPerRow<<<4, 64>>>(A, B, C, 200); });
    return 0;
}
