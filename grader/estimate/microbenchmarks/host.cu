// What the host sees: the cost of calls, launches and copies.
#include "measure.cuh"

namespace {

__global__ void do_nothing() {}

__global__ void touch(char* bytes, size_t count) {
  const size_t index = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * 4;
  if (index < count) ++bytes[index];
}

template <class Work>
double gigabytes_per_second(size_t bytes, Work work) {
  return 1e-3 / microseconds_each(bytes, work);
}

}  // namespace

void measure_host() {
  constexpr size_t kBytes = 32 << 20;
  cudaStream_t stream;
  check(cudaStreamCreate(&stream));
  cudaEvent_t event;
  check(cudaEventCreate(&event));

  std::puts("\n[launch]");
  print("overhead_microseconds", microseconds_of([] { do_nothing<<<1, 32>>>(); }, 51));
  print("no_work_microseconds", microseconds_of([] {}, 51));
  print("call_microseconds", host_microseconds_of([] {
                               for (int i = 0; i < 100; ++i) do_nothing<<<1, 32>>>();
                             }) / 100);
  print("queued_microseconds", microseconds_each(100, [](size_t count) {
          while (count--) touch<<<2000, 256>>>(memory, 0);
        }));
  print("synchronized_microseconds",
        host_microseconds_of([] { do_nothing<<<1, 32>>>(), cudaDeviceSynchronize(); }, 51));
  print("idle_synchronize_microseconds", host_microseconds_of([] { cudaDeviceSynchronize(); }, 51));
  print("record_microseconds", host_microseconds_of([&] { cudaEventRecord(event); }, 51));
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int node = 0; node < 100; ++node) do_nothing<<<1, 32, 0, stream>>>();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  print("graph_node_microseconds", microseconds_each(4, [&](size_t count) {
                                     while (count--) cudaGraphLaunch(runnable, stream);
                                   }) / 100);
  const auto block_cycles = [](int threads) {
    return cycles_per_microsecond * card.multiProcessorCount *
           microseconds_each(100000, [&](size_t blocks) { do_nothing<<<blocks, threads>>>(); });
  };
  print("block_cycles", block_cycles(32));
  print("block_256_cycles", block_cycles(256));
  print("block_512_cycles", block_cycles(512));
  print("block_1024_cycles", block_cycles(1024));

  std::puts("\n[copy]");
  std::vector<char> pageable(2 * kBytes);
  char* pinned;
  check(cudaMallocHost(&pinned, 2 * kBytes));
  std::fill_n(pinned, 2 * kBytes, 0);
  const auto rate = [&](void* to, const void* from, size_t bytes) {
    return gigabytes_per_second(
        bytes, [&](size_t count) { check(cudaMemcpy(to, from, count, cudaMemcpyDefault)); });
  };
  int engines;
  check(cudaDeviceGetAttribute(&engines, cudaDevAttrAsyncEngineCount, 0));
  print("engines", engines);
  print("pinned_to_device_gigabytes_per_second", rate(memory, pinned, kBytes));
  print("pinned_to_host_gigabytes_per_second", rate(pinned, memory, kBytes));
  print("pageable_to_device_gigabytes_per_second", rate(memory, pageable.data(), kBytes));
  print("pageable_to_host_gigabytes_per_second", rate(pageable.data(), memory, kBytes));
  print("pageable_2m_to_device_gigabytes_per_second", rate(memory, pageable.data(), kBytes / 16));
  print("pageable_2m_to_host_gigabytes_per_second", rate(pageable.data(), memory, kBytes / 16));
  print("overhead_microseconds", microseconds_each(50, [&](size_t count) {
          while (count--) cudaMemcpyAsync(pinned, memory, 4, cudaMemcpyDefault);
        }));
  print("to_device_overhead_microseconds", microseconds_each(50, [&](size_t count) {
          while (count--) cudaMemcpyAsync(memory, pinned, 128 << 10, cudaMemcpyDefault);
        }));
  print(
      "synchronous_to_host_microseconds",
      host_microseconds_of([&] { cudaMemcpy(pageable.data(), memory, 4, cudaMemcpyDefault); }, 51));
  print(
      "synchronous_to_device_microseconds",
      host_microseconds_of([&] { cudaMemcpy(memory, pageable.data(), 4, cudaMemcpyDefault); }, 51));
  print("fill_microseconds", microseconds_of([] { cudaMemset(memory, 0, 4); }, 51));
  print("mapped_gigabytes_per_second", 2 * gigabytes_per_second(kBytes, [&](size_t count) {
                                         touch<<<count / 1024, 256>>>(pinned, count);
                                       }));

  char* managed;
  check(cudaMallocManaged(&managed, kBytes));
  const auto migration_rate = [&](auto before, auto timed) {
    return 1e-3 * kBytes /
           median(
               [&] {
                 before();
                 check(cudaDeviceSynchronize());
                 const auto start = std::chrono::steady_clock::now();
                 timed();
                 check(cudaDeviceSynchronize());
                 return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() -
                                                                  start)
                     .count();
               },
               3);
  };
  const auto on_host = [&] {
    for (size_t at = 0; at < kBytes; at += 4096) managed[at] = 0;
  };
  const auto on_device = [&] { touch<<<kBytes / 1024, 256>>>(managed, kBytes); };
  print("faults_to_device_gigabytes_per_second", migration_rate(on_host, on_device));
  print("faults_to_host_gigabytes_per_second", migration_rate(on_device, on_host));

  std::puts("\n[allocation_microseconds]");
  for (size_t bytes : {size_t{4096}, size_t{4} << 20, kBytes}) {
    void* block;
    std::vector<void*> blocks;
    char key[40];
    std::snprintf(key, sizeof key, "device_%zu", bytes);
    print(key, host_microseconds_of(
                   [&] { check(cudaMalloc(&block, bytes)), blocks.push_back(block); }, 5));
    std::snprintf(key, sizeof key, "free_%zu", bytes);
    print(key, host_microseconds_of([&] { check(cudaFree(blocks.back())), blocks.pop_back(); }, 5));
    std::snprintf(key, sizeof key, "pinned_%zu", bytes);
    print(key, host_microseconds_of([&] { check(cudaMallocHost(&block, bytes)); }, 3));
  }
}
