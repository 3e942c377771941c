// Compares stream compaction by flags and scatter, by ballots and by a block scan, keeping few or most.
#include <cub/block/block_scan.cuh>

#include "timing.h"

__global__ void make_flags(const int* in, int* flags, int n, int limit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) flags[i] = in[i] < limit;
}

__global__ void scatter(const int* in, const int* positions, int* out, int n, int limit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && in[i] < limit) out[positions[i]] = in[i];
}

__global__ void compact_ballot(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int offset[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  int v = i < n ? in[i] : limit;
  unsigned kept = __ballot_sync(~0u, v < limit);
  if (lane == 0) offset[warp] = __popc(kept);
  __syncthreads();
  if (threadIdx.x == 0) {
    int total = 0, warps = blockDim.x / 32;
    for (int w = 0; w < warps; w++) {
      int c = offset[w];
      offset[w] = total;
      total += c;
    }
    int base = atomicAdd(count, total);
    for (int w = 0; w < warps; w++) offset[w] += base;
  }
  __syncthreads();
  if (v < limit) out[offset[warp] + __popc(kept & ((1u << lane) - 1))] = v;
}

__global__ void compact_scan(const int4* in, int* out, int* count, int limit) {
  typedef cub::BlockScan<int, 256> Scan;
  __shared__ Scan::TempStorage temp;
  __shared__ int base;
  int4 q = in[blockIdx.x * 256 + threadIdx.x];
  int v[4] = {q.x, q.y, q.z, q.w}, mine = 0, before, total;
  for (int x : v) mine += x < limit;
  Scan(temp).ExclusiveSum(mine, before, total);
  if (threadIdx.x == 0) base = atomicAdd(count, total);
  __syncthreads();
  for (int x : v)
    if (x < limit) out[base + before++] = x;
}

int main() {
  const int n = 12000 * 1024, part = 4000000;
  std::vector<int> values = random_values<int>(n, 100), prefix(n);
  for (int i = 1; i < n; i++) prefix[i] = prefix[i - 1] + (values[i - 1] < 50);
  Buffer<int> in(values), positions(prefix), out(n), count(1);
  auto reset = [&] { count.clear(); };
  time_launch("flags", [&] { make_flags<<<n / 512, 512>>>(in, out, n, 50); });
  time_launch("scatter-half", [&] { scatter<<<n / 256, 256>>>(in, positions, out, n, 50); });
  time_launch("ballot-128", [&] { compact_ballot<<<part / 128, 128>>>(in, out, count, part, 50); }, reset);
  time_launch("ballot-1024", [&] { compact_ballot<<<3907, 1024>>>(in, out, count, part, 50); }, reset);
  time_launch("scan-keep-2", [&] { compact_scan<<<12000, 256>>>((int4*)in.data, out, count, 2); }, reset);
  time_launch("scan-keep-90", [&] { compact_scan<<<12000, 256>>>((int4*)in.data, out, count, 90); }, reset);
  return 0;
}
