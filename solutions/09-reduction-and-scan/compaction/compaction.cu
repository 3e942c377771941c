constexpr int kBlock = 256;
constexpr int kSegment = 2048;
constexpr int kWarp = 32;
constexpr int kWarps = kBlock / kWarp;

__global__ void compact(const int* __restrict__ in, int* __restrict__ out, int* __restrict__ counts,
                        int n) {
  // Two sets of totals, used in turn, need one barrier for each chunk.
  __shared__ int kept_by_warp[2][kWarps];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int segment = blockIdx.x * kSegment;

  int kept = 0;
  for (int chunk = 0; chunk * kBlock < min(kSegment, n - segment); ++chunk) {
    const int i = segment + chunk * kBlock + threadIdx.x;
    const int value = i < n ? in[i] : 0;
    const unsigned keepers = __ballot_sync(0xffffffffu, value > 0);
    int* totals = kept_by_warp[chunk % 2];
    if (lane == 0) totals[warp] = __popc(keepers);
    __syncthreads();

    int place = kept + __popc(keepers & ((1u << lane) - 1));
    for (int other = 0; other < kWarps; ++other) {
      if (other < warp) place += totals[other];
      kept += totals[other];
    }
    if (value > 0) out[segment + place] = value;
  }
  if (threadIdx.x == 0) counts[blockIdx.x] = kept;
}
