// Compares scatter-adds: particles onto a grid in random, sorted and clumped order, and embedding gradients.
#include "timing.h"

template <typename Real>
__global__ void deposit(const float2* pos, int count, Real* rho, int side) {
  int p = blockIdx.x * blockDim.x + threadIdx.x;
  if (p >= count) return;
  float x = pos[p].x * (side - 1), y = pos[p].y * (side - 1);
  int ix = (int)x, iy = (int)y;
  Real fx = x - ix, fy = y - iy;
  Real* cell = rho + iy * side + ix;
  atomicAdd(cell, (1 - fx) * (1 - fy));
  atomicAdd(cell + 1, fx * (1 - fy));
  atomicAdd(cell + side, (1 - fx) * fy);
  atomicAdd(cell + side + 1, fx * fy);
}

__global__ void embedding_backward(const int* tokens, const float* grad, float* table, int count, int dim) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count * dim) atomicAdd(&table[tokens[i / dim] * dim + i % dim], grad[i]);
}

__global__ void embedding_backward_by_token(const int* tokens, const float* grad, float* table, int count, int dim) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= count) return;
  float* row = table + tokens[t] * dim;
  for (int d = 0; d < dim; d++) atomicAdd(row + d, grad[t * dim + d]);
}

static float uniform() { return next_random() % 99990 * 1e-5f; }

int main() {
  const int count = 1000000, batch = 16384, dim = 384, vocabulary = 50000;
  std::vector<float2> spread(count), clump(count), ordered(count);
  for (int p = 0; p < count; p++) {
    spread[p] = {uniform(), uniform()};
    clump[p] = {0.4f + 0.02f * (uniform() + uniform()), 0.4f + 0.02f * (uniform() + uniform())};
    ordered[p] = {(p % 2000 + uniform()) / 2001, (p / 2000 + 0.5f) / 511};
  }
  std::vector<int> words(batch);
  for (int& w : words) w = next_random() % vocabulary >> next_random() % 14;
  Buffer<float2> random_pos(spread), clumped_pos(clump), sorted_pos(ordered);
  Buffer<int> tokens(words);
  Buffer<float> rho(5000 * 5000), grad(random_values<float>(batch * dim, 200, 0.01)), table(vocabulary * dim);
  Buffer<double> rho64(512 * 512);
  const int grid = (count + 127) / 128;
  time_launch("random-512", [&] { deposit<float><<<grid, 128>>>(random_pos, count, rho, 512); });
  time_launch("sorted-512", [&] { deposit<float><<<grid, 128>>>(sorted_pos, count, rho, 512); });
  time_launch("clumped-512", [&] { deposit<float><<<grid, 128>>>(clumped_pos, count, rho, 512); });
  time_launch("random-5000", [&] { deposit<float><<<grid, 128>>>(random_pos, count, rho, 5000); });
  time_launch("random-512-double", [&] { deposit<double><<<grid, 128>>>(random_pos, count, rho64, 512); });
  time_launch("embedding-by-element", [&] { embedding_backward<<<batch * dim / 256, 256>>>(tokens, grad, table, batch, dim); });
  time_launch("embedding-by-token", [&] { embedding_backward_by_token<<<batch / 64, 64>>>(tokens, grad, table, batch, dim); });
  return 0;
}
