// Measures the first GPU, and prints its card file but for the header.
#include "measure.cuh"

namespace {

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

}  // namespace

int main() {
  check(cudaGetDeviceProperties(&card, 0));
  memory_bytes = size_t{1} << 30;
  while (memory_bytes > card.totalGlobalMem / 3) memory_bytes /= 2;
  check(cudaMalloc(&memory, memory_bytes));
  check(cudaMemset(memory, 0, memory_bytes));

  spin<<<card.multiProcessorCount, 32>>>(500'000'000);  // Wakes the card from its idle clock.
  cycles_per_microsecond =
      1 / microseconds_each(2'000'000, [](size_t cycles) { spin<<<1, 32>>>(cycles); });
  std::printf("model = \"%s\"\n", card.name);
  print("clock_megahertz", cycles_per_microsecond);
  measure_multiprocessor();
  measure_memory();
  measure_host();
}
