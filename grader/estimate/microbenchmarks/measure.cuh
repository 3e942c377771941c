// What the microbenchmarks share. Each prints lines of a card's file, as `key = value`.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline cudaDeviceProp card;
inline double cycles_per_microsecond;
inline char* memory;  // All zero between measurements.
inline size_t memory_bytes;

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(1);
}

// A difference of two times can come out at nothing or less, which no card's file may hold.
inline void print(const char* key, double value) {
  std::printf("%s = %.4g\n", key, std::max(value, 1e-4));
}

template <class Measure>
double median(Measure measure, int rounds = 7) {
  std::vector<double> values;
  for (int round = 0; round <= rounds; ++round) values.push_back(measure());
  std::sort(values.begin() + 1, values.end());  // The first warms up.
  return values[1 + rounds / 2];
}

// Between two events, on a card that was idle.
template <class Work>
double microseconds_of(Work work, int rounds = 7) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const double microseconds = median(
      [&] {
        check(cudaDeviceSynchronize());
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        check(cudaEventSynchronize(stop));
        check(cudaGetLastError());
        float milliseconds;
        check(cudaEventElapsedTime(&milliseconds, start, stop));
        return 1000.0 * milliseconds;
      },
      rounds);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return microseconds;
}

template <class Work>
double host_microseconds_of(Work work, int rounds = 15) {
  return median(
      [&] {
        check(cudaDeviceSynchronize());
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
            .count();
      },
      rounds);
}

// What one more of `count` costs, so that fixed costs cancel.
template <class Work>
double microseconds_each(size_t count, Work work) {
  return (microseconds_of([&] { work(2 * count); }) - microseconds_of([&] { work(count); })) /
         count;
}

__device__ inline uint32_t scrambled(uint32_t x) {
  x *= 0x9e3779b1u;
  x ^= x >> 15;
  return x * 0x85ebca6bu;
}

void measure_multiprocessor();
void measure_memory();
void measure_host();
