// expect: passed
// Goes beyond the hints: a warp keeps 256 elements in registers, and one barrier is enough.
constexpr int kBlock = 256;
constexpr int kSegment = 2048;
constexpr int kWarp = 32;
constexpr int kWarps = kBlock / kWarp;
constexpr int kSteps = kSegment / kBlock;

// Each warp owns kSteps * kWarp consecutive elements, so the warps need to meet only once.
__global__ void compact(const int* __restrict__ in, int* __restrict__ out, int* __restrict__ counts,
                        int n) {
  __shared__ int kept_by_warp[kWarps];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int segment = blockIdx.x * kSegment;
  const unsigned lower_lanes = (1u << lane) - 1;

  int value[kSteps], place[kSteps];
  int kept = 0;
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    const int i = segment + (warp * kSteps + step) * kWarp + lane;
    value[step] = i < n ? in[i] : 0;
    const unsigned keepers = __ballot_sync(0xffffffffu, value[step] > 0);
    place[step] = kept + __popc(keepers & lower_lanes);
    kept += __popc(keepers);
  }
  if (lane == 0) kept_by_warp[warp] = kept;
  __syncthreads();

  int before = 0;
  for (int earlier = 0; earlier < warp; ++earlier) before += kept_by_warp[earlier];
#pragma unroll
  for (int step = 0; step < kSteps; ++step) {
    if (value[step] > 0) out[segment + before + place[step]] = value[step];
  }
  if (threadIdx.x == kBlock - 1) counts[blockIdx.x] = before + kept;
}
