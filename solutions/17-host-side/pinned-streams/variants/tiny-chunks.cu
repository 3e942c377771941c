// expect: passed past=launches,transfers
// Chunks of 256 bytes all overlap, but each costs three calls that take longer than its work.
#include <cstring>

__global__ void curve_kernel(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i] * (3 - 2 * in[i]);
}

void apply_curve(const float* in, float* out, int n) {
  constexpr int kStreams = 4;
  const size_t bytes = n * sizeof(float);
  float *staging, *d_values;
  cudaMallocHost(&staging, bytes);
  cudaMalloc(&d_values, bytes);
  cudaStream_t streams[kStreams];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

  const int chunk = 64;
  for (int c = 0; c * chunk < n; ++c) {
    const int first = c * chunk, count = min(chunk, n - first);
    const size_t chunk_bytes = count * sizeof(float);
    float* const d_chunk = d_values + first;
    std::memcpy(staging + first, in + first, chunk_bytes);
    cudaMemcpyAsync(d_chunk, staging + first, chunk_bytes, cudaMemcpyHostToDevice,
                    streams[c % kStreams]);
    curve_kernel<<<(count + 255) / 256, 256, 0, streams[c % kStreams]>>>(d_chunk, d_chunk, count);
    cudaMemcpyAsync(staging + first, d_chunk, chunk_bytes, cudaMemcpyDeviceToHost,
                    streams[c % kStreams]);
  }
  cudaDeviceSynchronize();
  std::memcpy(out, staging, bytes);

  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFree(d_values);
  cudaFreeHost(staging);
}
