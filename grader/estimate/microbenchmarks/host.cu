// What the host sees: the cost of calls, launches and copies.
#include "measure.cuh"

namespace {

__global__ void do_nothing() {}

__global__ void touch(char* bytes, size_t count) {
  const size_t index = (size_t{blockIdx.x} * blockDim.x + threadIdx.x) * 4;
  if (index < count) ++bytes[index];
}

double graph_node_microseconds() {
  constexpr int kNodes = 100;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  check(cudaStreamCreate(&stream));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int node = 0; node < kNodes; ++node) do_nothing<<<1, 32, 0, stream>>>();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  return microseconds_each(4,
                           [&](size_t count) {
                             while (count--) cudaGraphLaunch(runnable, stream);
                           }) /
         kNodes;
}

double rate_there_and_back(char* host, size_t bytes) {
  return 2e-3 / microseconds_each(bytes, [&](size_t count) {
           check(cudaMemcpy(memory, host, count, cudaMemcpyDefault));
           check(cudaMemcpy(host, memory, count, cudaMemcpyDefault));
         });
}

// Of managed memory that a kernel finds on the host.
double rate_of_faults(size_t bytes) {
  char* managed;
  check(cudaMallocManaged(&managed, bytes));
  return 1e-3 * bytes /
         median(
             [&] {
               for (size_t at = 0; at < bytes; at += 4096) managed[at] = 0;
               const auto start = std::chrono::steady_clock::now();
               touch<<<bytes / 1024, 256>>>(managed, bytes);
               check(cudaDeviceSynchronize());
               return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() -
                                                                start)
                   .count();
             },
             3);
}

}  // namespace

void measure_host() {
  constexpr size_t kBytes = 8 << 20;
  cudaEvent_t event;
  check(cudaEventCreate(&event));
  const double launch = host_microseconds_of([] {
                          for (int i = 0; i < 100; ++i) do_nothing<<<1, 32>>>();
                        }) /
                        100;
  const double whole_launch = microseconds_of([] { do_nothing<<<1, 32>>>(); }, 201);
  void* block;

  std::puts("\n[host_microseconds]");
  print("call", host_microseconds_of([] { cudaDeviceSynchronize(); }, 51));
  print("launch", launch);
  print("record", host_microseconds_of([&] { cudaEventRecord(event); }, 51));
  print("synchronize",
        host_microseconds_of([] { do_nothing<<<1, 32>>>(), cudaDeviceSynchronize(); }, 201) -
            whole_launch);
  print("allocate", host_microseconds_of([&] { check(cudaMalloc(&block, kBytes)); }, 5));
  print("pin_mebibyte",
        host_microseconds_of([&] { check(cudaMallocHost(&block, 2 * kBytes)); }, 3) /
            (2 * kBytes >> 20));
  char* const pinned = static_cast<char*>(block);

  std::puts("\n[device_microseconds]");
  print("kernel", whole_launch - launch);
  print("graph_node", graph_node_microseconds());
  print("copy", microseconds_each(50, [&](size_t count) {
          while (count--) cudaMemcpyAsync(pinned, memory, 4, cudaMemcpyDefault);
        }));

  std::puts("\n[copy]");
  std::vector<char> pageable(2 * kBytes);
  int engines;
  check(cudaDeviceGetAttribute(&engines, cudaDevAttrAsyncEngineCount, 0));
  print("engines", engines);
  print("pinned_gigabytes_per_second", rate_there_and_back(pinned, kBytes));
  print("pageable_gigabytes_per_second", rate_there_and_back(pageable.data(), kBytes));
  print("faulted_gigabytes_per_second", rate_of_faults(4 * kBytes));
}
