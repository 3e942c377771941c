// expect: passed
// Goes beyond the hints: a mask and a halving take the place of the two divisions.
constexpr int kMaxPoints = 1024;
constexpr float kPi = 3.14159265f;

__device__ float2 add(float2 a, float2 b) { return make_float2(a.x + b.x, a.y + b.y); }
__device__ float2 subtract(float2 a, float2 b) { return make_float2(a.x - b.x, a.y - b.y); }
__device__ float2 multiply(float2 a, float2 b) {
  return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Stockham's form: every stage reorders a little, so no bit reversal is needed.
__global__ void fft(const float2* __restrict__ in, float2* __restrict__ out, int log_n) {
  __shared__ float2 buffers[2][kMaxPoints];
  const int half = blockDim.x;
  const int t = threadIdx.x;
  const size_t first = static_cast<size_t>(blockIdx.x) << log_n;

  float2 low = in[first + t], high = in[first + t + half];
  float angle_step = -kPi;
  for (int stage = 0; stage < log_n; ++stage) {
    // Joins two transforms of `span` points into one of twice as many.
    const int span = 1 << stage;
    const int k = t & (span - 1);
    float2 twiddle;
    __sincosf(angle_step * k, &twiddle.y, &twiddle.x);
    angle_step *= 0.5f;
    const float2 turned = multiply(high, twiddle);

    float2* points = buffers[stage % 2];
    points[2 * t - k] = add(low, turned);
    points[2 * t - k + span] = subtract(low, turned);
    __syncthreads();
    low = points[t];
    high = points[t + half];
  }
  out[first + t] = low;
  out[first + t + half] = high;
}
