// expect: passed misses=launches
// Moves the halo on the device rather than send it again, but its bands are small.
constexpr int kSide = 8;                 // Of the template.
constexpr int kDeviceBytes = 32 * 1024;  // All the memory that the device has.

// `image` has `rows` rows of `cols` pixels, and `out` has kSide - 1 fewer of each.
__global__ void correlate_kernel(const int* image, const int* pattern, int* out, int rows, int cols,
                                 int threshold) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row > rows - kSide || col > cols - kSide) return;
  int sum = 0;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const int pixel = image[(row + y) * cols + col + x];
      if (abs(pixel - pattern[y * kSide + x]) < threshold) sum += pixel;
    }
  }
  out[row * (cols - kSide + 1) + col] = sum;
}

void correlate(const int* image, const int* pattern, int* out, int rows, int cols, int threshold) {
  const int width = cols - 7, band = 2400 / cols;
  int* pool;
  cudaMalloc(&pool, kDeviceBytes);
  int *pixels = pool + 64, *results = pixels + (band + 7) * cols;
  cudaMemcpy(pool, pattern, 256, cudaMemcpyHostToDevice);
  cudaMemcpy(pixels, image, 28 * cols, cudaMemcpyHostToDevice);
  for (int top = 7; top < rows; top += band) {
    const int h = rows - top < band ? rows - top : band;
    if (top > 7) cudaMemcpy(pixels, pixels + band * cols, 28 * cols, cudaMemcpyDeviceToDevice);
    cudaMemcpy(pixels + 7 * cols, image + top * cols, 4 * h * cols, cudaMemcpyHostToDevice);
    correlate_kernel<<<dim3(width / 16 + 1, h / 16 + 1), dim3(16, 16)>>>(pixels, pool, results,
                                                                         h + 7, cols, threshold);
    cudaMemcpy(out + (top - 7) * width, results, 4 * h * width, cudaMemcpyDeviceToHost);
  }
  cudaFree(pool);
}
