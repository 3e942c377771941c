// Mistakes in the host's side of copies and streams, marked as in mistakes.cu.
#include <stdlib.h>
#include <string.h>

#include <vector>

const auto kIn = cudaMemcpyHostToDevice, kOut = cudaMemcpyDeviceToHost;
int table[16], after_table[256], *v, *managed;
cudaStream_t first, second;
volatile int sink;

__global__ void tally(int* counter) { atomicAdd(counter, 1); }
__global__ void twice(int* values) { values[threadIdx.x] *= 2; }

void to_and_from_stack(size_t in, size_t out) {
  int small[8] = {}, neighbour[256] = {};
  cudaMemcpy(v, small, in, kIn);    // stack-source: out-of-bounds
  cudaMemcpy(small, v, out, kOut);  // stack-target: out-of-bounds
  sink = neighbour[0];              // whole-stack-array: clean
}

cudaGraphExec_t upload_of(const int* source) {
  cudaGraph_t graph;
  cudaGraphExec_t ready;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(v, source, 64, kIn, first);
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&ready, graph, 0);
  return ready;
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  cudaMalloc(&v, 1024), cudaMemset(v, 0, 1024), cudaMallocManaged(&managed, 4);
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  *managed = 0;
  cudaDeviceSynchronize();
  int* heap = static_cast<int*>(calloc(16, sizeof(int)));
  struct {
    int x[4], y[4];
  } pair = {};
  int rows[4][4] = {};

  if (is("heap-target")) cudaMemcpy(heap, v, 68, kOut);     // heap-target: out-of-bounds
  if (is("heap-middle")) cudaMemcpy(v, heap + 8, 64, kIn);  // heap-middle: out-of-bounds
  if (is("heap-end")) cudaMemcpy(v, heap + 8, 32, kIn);     // heap-end: clean
  if (is("static")) cudaMemcpy(v, table, 128, kIn);         // static: out-of-bounds
  if (is("whole-struct")) cudaMemcpy(v, pair.x, 32, kIn);   // whole-struct: clean
  if (is("all-rows")) cudaMemcpy(rows[0], v, 64, kOut);     // all-rows: clean
  if (is("stack-source")) to_and_from_stack(64, 32);
  if (is("stack-target")) to_and_from_stack(32, 64);
  if (is("whole-stack-array")) to_and_from_stack(32, 32);
  if (is("freed")) {
    const int* gone = std::vector<int>(16).data();
    cudaMemcpy(v, gone, 64, kIn);  // freed: invalid-pointer
  }
  if (is("replayed") || is("replayed-in-time")) {
    const cudaGraphExec_t upload = upload_of(heap);
    cudaGraphLaunch(upload, first), cudaStreamSynchronize(first);    // replayed-in-time: clean
    if (is("replayed")) free(heap), cudaGraphLaunch(upload, first);  // replayed: invalid-pointer
  }

  if (is("both-atomic") || is("atomic-and-plain")) tally<<<1, 32, 0, first>>>(v);
  if (is("both-atomic")) tally<<<1, 32, 0, second>>>(v);       // both-atomic: clean
  if (is("atomic-and-plain")) twice<<<1, 32, 0, second>>>(v);  // atomic-and-plain: race
  if (is("host-reads-counter")) tally<<<1, 32>>>(managed);
  if (is("host-reads-counter")) sink = *managed;  // host-reads-counter: race
  if (is("memset") || is("memset-then-default")) cudaMemset(v, 0, 128);
  if (is("memset")) twice<<<1, 32, 0, first>>>(v);     // memset: race
  if (is("memset-then-default")) twice<<<1, 32>>>(v);  // memset-then-default: clean
  if (is("staged")) cudaMemcpy(v, heap, 64, kIn);
  if (is("staged")) twice<<<1, 16, 0, first>>>(v);  // staged: race warning
  cudaDeviceSynchronize();
  cudaFree(v), cudaFree(managed);
}
