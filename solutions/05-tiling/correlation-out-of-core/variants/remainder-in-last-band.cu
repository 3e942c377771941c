// expect: failed finding=over-limit
// Evens out the bands and gives the remainder to the last, which then may not fit.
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

constexpr int kHalo = kSide - 1;

void correlate_band(const int* image, const int* pattern, int* out, int height, int cols,
                    int threshold) {
  const int rows = height + kHalo, out_cols = cols - kHalo;
  int *d_image, *d_pattern, *d_out;
  cudaMalloc(&d_image, rows * cols * sizeof(int));
  cudaMalloc(&d_pattern, kSide * kSide * sizeof(int));
  cudaMalloc(&d_out, height * out_cols * sizeof(int));
  cudaMemcpy(d_pattern, pattern, kSide * kSide * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemcpy(d_image, image, rows * cols * sizeof(int), cudaMemcpyHostToDevice);
  const dim3 grid((out_cols + 31) / 32, (height + 7) / 8);
  correlate_kernel<<<grid, dim3(32, 8)>>>(d_image, d_pattern, d_out, rows, cols, threshold);
  cudaMemcpy(out, d_out, height * out_cols * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_image);
  cudaFree(d_pattern);
  cudaFree(d_out);
}

void correlate(const int* image, const int* pattern, int* out, int rows, int cols, int threshold) {
  const int out_rows = rows - kHalo, out_cols = cols - kHalo;
  const int room = kDeviceBytes / sizeof(int) - kSide * kSide - kHalo * cols;
  const int most = room / (cols + out_cols);
  const int bands = (out_rows + most - 1) / most, each = out_rows / bands;
  for (int band = 0; band < bands; ++band) {
    const int first = band * each, height = band == bands - 1 ? out_rows - first : each;
    correlate_band(image + first * cols, pattern, out + first * out_cols, height, cols, threshold);
  }
}
