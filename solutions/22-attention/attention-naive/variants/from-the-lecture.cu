// expect: passed misses=reuse
// Whole rows of q and k in tiles of 16, and a block for each row of the softmax.
constexpr int kHeadSize = 64;
constexpr int kTile = 16;
constexpr int kRowThreads = 256;

__global__ void score(const float* q, const float* k, float* scores, int n) {
  __shared__ float queries[kTile][kHeadSize], keys[kTile][kHeadSize + 1];
  const int x = threadIdx.x, y = threadIdx.y, head = blockIdx.z * n;
  const int row = blockIdx.y * kTile + y, key = blockIdx.x * kTile + y;
  for (int d = x; d < kHeadSize; d += kTile) {
    queries[y][d] = row < n ? q[(head + row) * kHeadSize + d] : 0;
    keys[y][d] = key < n ? k[(head + key) * kHeadSize + d] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int d = 0; d < kHeadSize; ++d) sum += queries[y][d] * keys[x][d];
  const int col = blockIdx.x * kTile + x;
  if (row < n && col < n) scores[(head + row) * n + col] = sum / 8;
}

template <class Operation>
__device__ float reduce_block(float value, Operation operation) {
  __shared__ float parts[kRowThreads / 32];
  for (int gap = 16; gap > 0; gap /= 2) {
    value = operation(value, __shfl_xor_sync(0xffffffff, value, gap));
  }
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
  __syncthreads();
  value = parts[0];
  for (int i = 1; i < kRowThreads / 32; ++i) value = operation(value, parts[i]);
  __syncthreads();
  return value;
}

__global__ void softmax(float* scores, int n) {
  float* row = scores + blockIdx.x * n;
  float maximum = -INFINITY, total = 0;
  for (int i = threadIdx.x; i < n; i += kRowThreads) maximum = fmaxf(maximum, row[i]);
  maximum = reduce_block(maximum, [](float a, float b) { return fmaxf(a, b); });
  for (int i = threadIdx.x; i < n; i += kRowThreads) total += expf(row[i] - maximum);
  total = reduce_block(total, [](float a, float b) { return a + b; });
  for (int i = threadIdx.x; i < n; i += kRowThreads) row[i] = expf(row[i] - maximum) / total;
}

__global__ void weigh(const float* p, const float* v, float* out, int n) {
  __shared__ float weights[kTile][kTile], values[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y, head = blockIdx.z * n;
  const int row = blockIdx.y * kTile + y, col = blockIdx.x * kTile + x;
  float sum = 0;
  for (int tile = 0; tile < n; tile += kTile) {
    weights[y][x] = row < n && tile + x < n ? p[(head + row) * n + tile + x] : 0;
    values[y][x] = tile + y < n ? v[(head + tile + y) * kHeadSize + col] : 0;
    __syncthreads();
    for (int j = 0; j < kTile; ++j) sum += weights[y][j] * values[j][x];
    __syncthreads();
  }
  if (row < n) out[(head + row) * kHeadSize + col] = sum;
}

void attention(const float* q, const float* k, const float* v, float* out, int heads, int n) {
  const size_t bytes = sizeof(float) * heads * n * kHeadSize;
  float *d_q, *d_k, *d_v, *d_out;
  cudaMalloc(&d_q, bytes);
  cudaMalloc(&d_k, bytes);
  cudaMalloc(&d_v, bytes);
  cudaMalloc(&d_out, bytes);
  cudaMemcpy(d_q, q, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_k, k, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_v, v, bytes, cudaMemcpyHostToDevice);

  float* scores;
  cudaMalloc(&scores, sizeof(float) * heads * n * n);
  const int tiles = (n + kTile - 1) / kTile;
  const dim3 block(kTile, kTile);
  score<<<dim3(tiles, tiles, heads), block>>>(d_q, d_k, scores, n);
  softmax<<<heads * n, kRowThreads>>>(scores, n);
  weigh<<<dim3(kHeadSize / kTile, tiles, heads), block>>>(scores, d_v, d_out, n);
  cudaFree(scores);

  cudaMemcpy(out, d_out, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_q);
  cudaFree(d_k);
  cudaFree(d_v);
  cudaFree(d_out);
}
