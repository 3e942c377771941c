// Each block tries once to add 1 with a compare-and-swap, which works until two of them meet.
#include <stdio.h>

__global__ void count(int* total) {
  const int seen = atomicAdd(total, 0);
  atomicCAS(total, seen, seen + 1);
}

int main() {
  int* total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 0;
  count<<<4, 1>>>(total);
  cudaDeviceSynchronize();
  printf("%d\n", *total);
  cudaFree(total);
}
