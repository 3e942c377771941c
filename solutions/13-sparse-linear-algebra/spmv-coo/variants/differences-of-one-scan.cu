// expect: failed finding=wrong-result
// Takes each row's sum as a difference of prefix sums, so a huge row wipes out the next ones.
__global__ void spmv_coo(const int* row, const int* column, const float* value, const float* x,
                         float* y, int entries) {
  const int j = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  const int r = j < entries ? row[j] : -1;
  double sum = j < entries ? value[j] * x[column[j]] : 0.f;
  for (int gap = 1; gap < 32; gap *= 2) {
    const double other = __shfl_up_sync(~0u, sum, gap);
    if (lane >= gap) sum += other;
  }
  const unsigned run = __match_any_sync(~0u, r);
  const int first = __ffs(run) - 1;
  const double before = __shfl_sync(~0u, sum, max(first - 1, 0));
  if (r >= 0 && lane == 31 - __clz(run)) atomicAdd(&y[r], float(first ? sum - before : sum));
}
