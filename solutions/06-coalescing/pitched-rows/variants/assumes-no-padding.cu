// expect: failed
// Takes a row of a multiple of 256 bytes to need no padding, and copies such an image flat.
// Row r of each array starts r * stride floats from its beginning.
__global__ void blur_kernel(const float* in, float* out, int rows, int cols, int stride) {
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= rows || col >= cols) return;
  const float above = in[max(row - 1, 0) * stride + col];
  const float below = in[min(row + 1, rows - 1) * stride + col];
  out[row * stride + col] = 0.25f * above + 0.5f * in[row * stride + col] + 0.25f * below;
}

void blur_rows(const float* in, float* out, int rows, int cols) {
  const size_t width = cols * sizeof(float);
  size_t pitch;  // In bytes.
  float* d_in;
  // One allocation for both images gives them the same pitch.
  cudaMallocPitch(&d_in, &pitch, width, 2 * rows);
  const int stride = pitch / sizeof(float);
  float* const d_out = d_in + rows * stride;

  if (width % 256 == 0) {
    cudaMemcpy(d_in, in, rows * width, cudaMemcpyHostToDevice);
  } else {
    cudaMemcpy2D(d_in, pitch, in, width, width, rows, cudaMemcpyHostToDevice);
  }
  const dim3 grid((cols + 31) / 32, (rows + 7) / 8);
  blur_kernel<<<grid, dim3(32, 8)>>>(d_in, d_out, rows, cols, stride);
  cudaMemcpy2D(out, width, d_out, pitch, width, rows, cudaMemcpyDeviceToHost);
  cudaFree(d_in);
}
