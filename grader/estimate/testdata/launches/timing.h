// Times launches as a learner would: a warm-up, then events round one launch.
#pragma once
#include <cuda_profiler_api.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

static inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::printf("CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

static inline uint32_t next_random() {
  static uint32_t state = 2463534242u;
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state;
}

template <class T>
struct Buffer {
  T* data = nullptr;
  size_t size;

  explicit Buffer(const std::vector<T>& host) : size(host.size()) {
    check(cudaMalloc(&data, size * sizeof(T)));
    upload(host);
  }
  // All zero.
  explicit Buffer(size_t count) : size(count) {
    check(cudaMalloc(&data, size * sizeof(T)));
    clear();
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data); }
  operator T*() const { return data; }

  void clear() { check(cudaMemset(data, 0, size * sizeof(T))); }
  void upload(const std::vector<T>& host) {
    check(cudaMemcpy(data, host.data(), size * sizeof(T), cudaMemcpyHostToDevice));
  }
};

// Whole numbers in [0, limit), times `scale`.
template <class T>
static std::vector<T> random_values(size_t count, uint32_t limit, double scale = 1) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(next_random() % limit * scale);
  return values;
}

// Prints the name and the microseconds: the median of $ROUNDS, or one round. `launch` starts exactly
// one kernel, and `prepare` restores what that kernel's work depends on, without a kernel.
template <class Launch, class Prepare>
static void time_launch(const char* name, Launch launch, Prepare prepare) {
  const char* rounds = std::getenv("ROUNDS");
  std::vector<float> times(rounds ? std::atoi(rounds) : 1);
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  for (float& milliseconds : times) {
    prepare();
    launch();
    check(cudaGetLastError());
    prepare();
    check(cudaDeviceSynchronize());
    if (!rounds) cudaProfilerStart();
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    check(cudaEventSynchronize(stop));
    if (!rounds) cudaProfilerStop();
    check(cudaEventElapsedTime(&milliseconds, start, stop));
  }
  std::sort(times.begin(), times.end());
  std::printf("%s\t%.2f\n", name, 1000 * times[times.size() / 2]);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}

template <class Launch>
static void time_launch(const char* name, Launch launch) {
  time_launch(name, launch, [] {});
}
