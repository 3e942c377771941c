// Prints the microseconds that its own clocks show for each of several things.
#include <sys/time.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <ctime>
#include <vector>

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) continue;
}

__global__ void churn(float* data, long long* cycles) {
  const long long start = clock64();
  float x = data[threadIdx.x];
  for (int i = 0; i < 20000; ++i) x = __sinf(x);
  data[blockIdx.x * blockDim.x + threadIdx.x + 32] = x;
  if (threadIdx.x == 0 && cycles != nullptr) *cycles = clock64() - start;
}

__global__ void add_one(float* data) { data[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

template <class Work>
void show(const char* name, Work work) {
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  cudaDeviceSynchronize();
  const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
  std::printf("%s %.1f\n", name, time.count());
}

int main() {
  constexpr size_t kBytes = 32 << 20;
  constexpr long long kCycles = 2000000;
  float *device, *other, *pinned, *managed;
  long long* cycles;
  cudaMalloc(&device, kBytes), cudaMalloc(&other, kBytes), cudaMalloc(&cycles, sizeof *cycles);
  cudaMallocHost(&pinned, 2 * kBytes), cudaMallocManaged(&managed, kBytes / 4);
  cudaMemset(device, 0, kBytes), cudaMemset(other, 0, kBytes);
  std::vector<float> pageable(kBytes / 4);
  std::fill_n(pinned, kBytes / 2, 0), std::fill_n(managed, kBytes / 16, 0);
  cudaStream_t first, second;
  cudaStreamCreate(&first), cudaStreamCreate(&second);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);

  spin<<<1, 32>>>(1);
  show("spin", [&] { spin<<<1, 32>>>(kCycles); });
  show("one-stream", [&] { spin<<<1, 32, 0, first>>>(kCycles), spin<<<1, 32, 0, first>>>(kCycles); });
  show("two-streams", [&] { spin<<<1, 32, 0, first>>>(kCycles), spin<<<1, 32, 0, second>>>(kCycles); });
  show("default-between", [&] { spin<<<1, 32, 0, first>>>(kCycles), spin<<<1, 32>>>(kCycles); });
  show("event-between", [&] {
    spin<<<1, 32, 0, first>>>(kCycles);
    cudaEventRecord(start, first), cudaStreamWaitEvent(second, start);
    spin<<<1, 32, 0, second>>>(kCycles);
  });
  show("sleep", [&] { usleep(30000); });
  show("pageable", [&] { cudaMemcpy(device, pageable.data(), kBytes, cudaMemcpyHostToDevice); });
  show("pinned", [&] { cudaMemcpy(device, pinned, kBytes, cudaMemcpyHostToDevice); });
  show("both-ways", [&] {
    cudaMemcpyAsync(device, pinned, kBytes, cudaMemcpyHostToDevice, first);
    cudaMemcpyAsync(pinned + kBytes / 4, other, kBytes, cudaMemcpyDeviceToHost, second);
  });
  show("one-way-twice", [&] {
    cudaMemcpyAsync(device, pinned, kBytes, cudaMemcpyHostToDevice, first);
    cudaMemcpyAsync(other, pinned, kBytes, cudaMemcpyHostToDevice, second);
  });
  show("managed-first", [&] { add_one<<<8192, 256>>>(managed); });
  show("managed-again", [&] { add_one<<<8192, 256>>>(managed); });

  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 400; ++i) add_one<<<1, 32, 0, first>>>(device);
  cudaStreamEndCapture(first, &graph), cudaGraphInstantiateWithFlags(&runnable, graph, 0);
  show("launches", [&] { for (int i = 0; i < 400; ++i) add_one<<<1, 32>>>(device); });
  show("graph", [&] { cudaGraphLaunch(runnable, first); });

  churn<<<1, 32>>>(device, nullptr);
  cudaDeviceSynchronize();
  timeval before, after;
  gettimeofday(&before, nullptr);
  const std::clock_t ticks = std::clock();
  cudaEventRecord(start);
  churn<<<1, 32>>>(device, cycles);
  cudaEventRecord(stop), cudaEventSynchronize(stop);
  std::printf("clock %.1f\n", 1e6 * (std::clock() - ticks) / CLOCKS_PER_SEC);
  gettimeofday(&after, nullptr);
  std::printf("time-of-day %.1f\n", 1e6 * (after.tv_sec - before.tv_sec) + (after.tv_usec - before.tv_usec));
  float milliseconds;
  long long counted;
  cudaEventElapsedTime(&milliseconds, start, stop);
  cudaMemcpy(&counted, cycles, sizeof counted, cudaMemcpyDeviceToHost);
  std::printf("events %.1f\ncycles %lld\n", 1000 * milliseconds, counted);
  cudaFree(device), cudaFree(other), cudaFree(cycles), cudaFree(managed), cudaFreeHost(pinned);
}
