constexpr int kPiece = 1024;  // 8 KiB, so shared memory alone would admit 25 blocks.

__global__ void total_distance(const int2* __restrict__ points, const int2* __restrict__ sites,
                               int* __restrict__ totals, int n, int m) {
  __shared__ int2 piece[kPiece];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // A thread with no point stays, to copy its share of each piece.
  const int2 point = i < n ? points[i] : make_int2(0, 0);

  int total = 0;
  for (int base = 0; base < m; base += kPiece) {
    const int size = min(kPiece, m - base);
    for (int j = threadIdx.x; j < size; j += blockDim.x) piece[j] = sites[base + j];
    __syncthreads();
    for (int j = 0; j < size; ++j) {
      const int2 site = piece[j];
      total += abs(point.x - site.x) + abs(point.y - site.y);
    }
    __syncthreads();
  }
  if (i < n) totals[i] = total;
}
