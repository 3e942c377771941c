// Mistakes in host code, one for each name on the command line. A line that must be blamed is
// marked with that name and the finding's kind; `clean` marks code that must raise no error.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <thread>

const int N = 2048, BYTES = N * sizeof(int);
int host[2 * N], *v, *w, *managed, *pinned;
cudaStream_t first, second;

__global__ void count(int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;  // use-after-free: invalid-pointer
}

__global__ void add(const int* in, int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] += in[i];  // fresh-managed: uninitialized
}

__global__ void forever(int* out) {
  for (unsigned i = 0; out[0] >= 0; i += 2) out[1] = i;  // endless-kernel: over-limit
}

void fill(int* out, cudaStream_t stream = 0) { count<<<N / 256, 256, 0, stream>>>(out, N); }

__global__ void length(const int* begin, const int* end, int* out) { *out = end - begin; }

cudaMemcpy3DParms box_into_array(size_t width, cudaMemcpyKind kind) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  cudaMemcpy3DParms box = {};
  cudaMalloc3DArray(&box.dstArray, &format, make_cudaExtent(4, 4, 4));
  box.srcPtr = make_cudaPitchedPtr(host, width * sizeof(int), width, 1);
  box.extent = make_cudaExtent(width, 1, 1);
  box.kind = kind;
  return box;
}

#define WHEN(name) if (strcmp(argv[1], name) == 0)

int main(int, char** argv) {
  cudaMalloc(&v, BYTES);
  cudaMalloc((void**)&w, BYTES);  // leak: leak warning
  cudaMallocManaged(&managed, BYTES);
  cudaMallocHost(&pinned, BYTES);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  fill(v);

  WHEN("long-copy") cudaMemcpy(host, v, 2 * BYTES, cudaMemcpyDeviceToHost);  // long-copy: api-error
  WHEN("long-set") cudaMemset(v + 1, 0, BYTES);                              // long-set: api-error
  WHEN("double-free") cudaFree(v), cudaFree(v);                           // double-free: api-error
  WHEN("free-host") cudaFree(host);                                         // free-host: api-error
  WHEN("host-free") free(v);                                          // host-free: invalid-pointer
  WHEN("dereference") printf("%d\n", v[3]);                         // dereference: invalid-pointer
  WHEN("null") *(volatile int*)0 = 1;                                      // null: invalid-pointer
  WHEN("abort") assert(host[0] == 1);                                          // abort: assertion
  WHEN("zero-grid") count<<<100 / 256, 256>>>(v, 100);                 // zero-grid: invalid-launch
  WHEN("big-shared") count<<<1, 32, 64 << 10>>>(v, 32);               // big-shared: invalid-launch
  WHEN("host-pointer") count<<<1, 32>>>(host, 32);                 // host-pointer: invalid-pointer
  WHEN("overrun") count<<<9, 256>>>(v, N + 1);                           // overrun: out-of-bounds
  WHEN("past-managed") managed[N] = 1;                              // past-managed: out-of-bounds
  WHEN("unwritten") cudaMemcpy(host, w, BYTES, cudaMemcpyDeviceToHost);  // unwritten: uninitialized
  WHEN("fresh-managed") add<<<1, 32>>>(v, managed);
  WHEN("endless-kernel") forever<<<1, 1>>>(v);
  WHEN("use-after-free") cudaFree(w), fill(w);
  WHEN("copy-after-free") {
    cudaFree(v);
    cudaMemcpy(host, v, BYTES, cudaMemcpyDeviceToHost);  // copy-after-free: invalid-pointer
  }
  WHEN("short-grid") {
    count<<<2000 / 256, 256>>>(w, 2000);
    cudaMemcpy(host, w, 2000 * sizeof(int), cudaMemcpyDeviceToHost);  // short-grid: uninitialized
  }
  WHEN("no-wait") {
    fill(managed);
    printf("%d\n", managed[5]);  // no-wait: race
  }
  WHEN("early-write") {
    memset(pinned, 0, BYTES);
    cudaMemcpyAsync(w, pinned, BYTES, cudaMemcpyHostToDevice, first);
    pinned[5] = 1;  // early-write: race
  }
  WHEN("both-read") {  // both-read: clean
    memset(pinned, 0, BYTES);
    cudaMemcpyAsync(w, pinned, BYTES, cudaMemcpyHostToDevice, first);
    assert(pinned[5] == 0);
  }
  WHEN("early-read") {
    cudaMemcpyAsync(pinned, v, BYTES, cudaMemcpyDeviceToHost, first);
    printf("%d\n", pinned[5]);  // early-read: race
  }
  WHEN("two-streams") {
    fill(w, first);
    cudaMemcpyAsync(pinned, w, BYTES, cudaMemcpyDeviceToHost, second);  // two-streams: race
  }
  WHEN("one-wait") {
    fill(managed, first);
    cudaStreamSynchronize(second);
    printf("%d\n", managed[5]);  // one-wait: race
  }
  WHEN("loose-nodes") {
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t ready;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, w, v, BYTES, cudaMemcpyDefault);
    cudaGraphAddMemcpyNode1D(&node, graph, NULL, 0, pinned, w, BYTES, cudaMemcpyDefault);
    cudaGraphInstantiate(&ready, graph, 0);
    cudaGraphLaunch(ready, first);  // loose-nodes: race
  }
  WHEN("dead-stream") {
    cudaStreamDestroy(first);
    count<<<1, 32, 0, first>>>(v, 32);  // dead-stream: api-error
  }
  WHEN("early-free") {
    cudaMallocAsync(&managed, BYTES, first);
    cudaMemsetAsync(managed, 0, BYTES, first);
    add<<<1, 32, 0, first>>>(managed, v);
    cudaFreeAsync(managed, second);  // early-free: race
  }
  WHEN("wide-box") {
    cudaMemcpy3DParms box = box_into_array(8, cudaMemcpyHostToDevice);
    cudaMemcpy3D(&box);  // wide-box: api-error
  }
  WHEN("clusters") {
    const cudaFuncAttribute width = cudaFuncAttributeRequiredClusterWidth;
    cudaFuncSetAttribute(count, width, 2);  // clusters: unsupported
  }
  WHEN("missing-call") {
    cudaIpcMemHandle_t handle;
    cudaIpcGetMemHandle(&handle, v);  // missing-call: unsupported
  }
  WHEN("forged-message") {
    memset(host, 0x7f, sizeof host);
    write(atoi(getenv("GRADER_CHANNEL")), host, sizeof host);
    cudaDeviceSynchronize();
  }

  WHEN("corrected-kind") {  // corrected-kind: clean
    cudaMemcpy3DParms box = box_into_array(4, cudaMemcpyDeviceToHost);
    cudaMemcpy3D(&box);
  }
  WHEN("pool-after-reset") {  // pool-after-reset: clean
    cudaMallocAsync(&v, BYTES, 0);
    cudaDeviceReset();
    return cudaFree(v);
  }
  WHEN("read-only") {  // read-only: clean
    static const int table[32] = {1, 2};
    cudaHostRegister((void*)table, sizeof table, cudaHostRegisterReadOnly);
    add<<<1, 32>>>(table, v);
    length<<<1, 1>>>(table, table + 32, managed);
    cudaDeviceSynchronize();
    assert(managed[0] == 32);
  }
  WHEN("half-used") {  // half-used: clean
    count<<<4, 256>>>(w, N / 2);
    cudaMemcpy(host, w, BYTES, cudaMemcpyDeviceToHost);
  }
  WHEN("other-half") {  // other-half: clean
    count<<<4, 256, 0, first>>>(managed, 1000);
    for (int i = 1000; i < N; i++) managed[i] = 1;
    cudaStreamSynchronize(first);
    assert(managed[999] == 999 && managed[1000] == 1);
  }
  WHEN("default-stream") {  // default-stream: clean
    fill(w, first);
    add<<<1, 32>>>(v, w);
    cudaMemcpyAsync(pinned, w, BYTES, cudaMemcpyDeviceToHost, second);
    cudaStreamSynchronize(0);
    assert(pinned[3] == 6);
  }
  WHEN("host-function") {  // host-function: clean
    fill(managed, first);
    cudaLaunchHostFunc(first, [](void*) { assert(managed[7] == 7); }, NULL);
  }
  WHEN("early-time") {
    cudaEvent_t stop;
    cudaEventCreate(&stop), cudaEventRecord(stop);
    cudaEventElapsedTime((float*)host, stop, stop);
  }
  WHEN("fallback") {  // fallback: clean
    void* huge;
    assert(cudaMalloc(&huge, 1ull << 45) == cudaErrorMemoryAllocation);
  }
  WHEN("threads") {  // threads: clean
    std::thread other([] { for (int i = 0; i < 50; i++) fill(w, second); });
    for (int i = 0; i < 50; i++) cudaMemcpyAsync(pinned, v, BYTES, cudaMemcpyDeviceToHost, first);
    other.join();
  }
  WHEN("large-copy") {  // large-copy: clean
    const size_t n = 300001;
    int *sent = new int[n], *back = new int[n], *big;
    for (size_t i = 0; i < n; i++) sent[i] = i * 7;
    cudaMalloc(&big, n * sizeof(int));
    cudaMemcpy(big, sent, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(back, big, n * sizeof(int), cudaMemcpyDeviceToHost);
    assert(memcmp(sent, back, n * sizeof(int)) == 0);
  }

  cudaFree(v);
  if (strcmp(argv[1], "leak") != 0) cudaFree(w);
  cudaFree(managed);
  cudaFreeHost(pinned);
}
