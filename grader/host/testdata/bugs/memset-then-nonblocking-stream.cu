// expect: race
#include <cstdio>
__global__ void tally(int* bins) { bins[threadIdx.x] += 1; }
int main() {
  int h[8], *bins;
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  cudaMalloc(&bins, sizeof h);
  cudaMemset(bins, 0, sizeof h);
  tally<<<1, 8, 0, s>>>(bins);  // <-- here
  cudaStreamSynchronize(s);
  cudaMemcpy(h, bins, sizeof h, cudaMemcpyDeviceToHost);
  printf("%d\n", h[0]);
  cudaStreamDestroy(s);
  cudaFree(bins);
}
