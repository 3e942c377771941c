// expect: passed misses=reuse
// Tiles of 16 x 16, one result a thread, and a block for each row of the softmax.
constexpr int kHeadSize = 64;
constexpr int kTile = 16;

__global__ void score(const float* q, const float* k, float* s, int n) {
  __shared__ float queries[kTile][kHeadSize], keys[kTile][kHeadSize + 1];
  const int x = threadIdx.x, y = threadIdx.y, head = blockIdx.z * n;
  const int row = blockIdx.y * kTile + y, first_key = blockIdx.x * kTile;
  for (int d = x; d < kHeadSize; d += kTile) {
    queries[y][d] = row < n ? q[(head + row) * kHeadSize + d] : 0;
    keys[y][d] = first_key + y < n ? k[(head + first_key + y) * kHeadSize + d] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < kHeadSize; ++d) sum += queries[y][d] * keys[x][d];
  if (row < n && first_key + x < n) s[(head + row) * n + first_key + x] = sum / 8;
}

template <class Combine>
__device__ float reduce(float value, Combine combine) {
  __shared__ float values[256];
  __syncthreads();
  values[threadIdx.x] = value;
  for (int gap = 128; gap > 0; gap /= 2) {
    __syncthreads();
    if (threadIdx.x < gap) values[threadIdx.x] = value = combine(value, values[threadIdx.x + gap]);
  }
  __syncthreads();
  return values[0];
}

__global__ void softmax(float* s, int n) {
  s += blockIdx.x * n;
  float maximum = -INFINITY, total = 0;
  for (int j = threadIdx.x; j < n; j += 256) maximum = fmaxf(maximum, s[j]);
  maximum = reduce(maximum, [](float a, float b) { return fmaxf(a, b); });
  for (int j = threadIdx.x; j < n; j += 256) total += s[j] = expf(s[j] - maximum);
  total = reduce(total, [](float a, float b) { return a + b; });
  for (int j = threadIdx.x; j < n; j += 256) s[j] /= total;
}

__global__ void average(const float* p, const float* v, float* out, int n) {
  __shared__ float weights[kTile][kTile], values[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y, head = blockIdx.z * n;
  const int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
  float sum = 0;
  for (int key = 0; key < n; key += kTile) {
    weights[y][x] = row < n && key + x < n ? p[(head + row) * n + key + x] : 0;
    values[y][x] = key + y < n ? v[(head + key + y) * kHeadSize + col] : 0;
    __syncthreads();
    for (int j = 0; j < kTile; ++j) sum += weights[y][j] * values[j][x];
    __syncthreads();
  }
  if (row < n) out[(head + row) * kHeadSize + col] = sum;
}

void attention(const float* q, const float* k, const float* v, float* out, int heads, int n) {
  const size_t bytes = sizeof(float) * heads * n * kHeadSize;
  float *d_q, *d_k, *d_v, *d_out, *d_s;
  for (float** array : {&d_q, &d_k, &d_v, &d_out}) cudaMalloc(array, bytes);
  cudaMalloc(&d_s, sizeof(float) * heads * n * n);
  cudaMemcpy(d_q, q, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_k, k, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_v, v, bytes, cudaMemcpyHostToDevice);
  const int tiles = (n + kTile - 1) / kTile;
  const dim3 block(kTile, kTile);
  score<<<dim3(tiles, tiles, heads), block>>>(d_q, d_k, d_s, n);
  softmax<<<heads * n, 256>>>(d_s, n);
  average<<<dim3(kHeadSize / kTile, tiles, heads), block>>>(d_s, d_v, d_out, n);
  cudaMemcpy(out, d_out, bytes, cudaMemcpyDeviceToHost);
  for (float* array : {d_q, d_k, d_v, d_out, d_s}) cudaFree(array);
}
