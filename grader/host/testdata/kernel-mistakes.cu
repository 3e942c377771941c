// Mistakes in kernels, and correct code that resembles them, marked as in mistakes.cu.
#include <stdio.h>
#include <string.h>

const int N = 256;
struct List { int* items; int count; };
struct Pair { char tag; int value; };
__constant__ int table[8];
__device__ int counter;

__global__ void no_barrier(int* v) {
  __shared__ int s[N];
  s[threadIdx.x] = v[threadIdx.x];
  v[threadIdx.x] = s[N - 1 - threadIdx.x];  // no_barrier: race
}

__global__ void one_barrier(int* v) {
  __shared__ int s[N];
  int sum = 0;
  for (int round = 0; round < v[1] + 2; round++) {
    s[threadIdx.x] = v[threadIdx.x] + round;  // one_barrier: race
    __syncthreads();
    sum += s[(threadIdx.x + 40) % N];
  }
  v[N + threadIdx.x] = sum;
}

__global__ void barrier_in_branch(int* v) {
  __shared__ int s[N];
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  for (int half = N / 2; half > 0; half /= 2)
    if (threadIdx.x < half) {
      s[threadIdx.x] += s[threadIdx.x + half];
      __syncthreads();  // barrier_in_branch: barrier-divergence warning
    }
  if (threadIdx.x == 0) v[0] = s[0];
}

__global__ void shift(int* v) { v[threadIdx.x] = v[threadIdx.x + 1]; }  // shift: race
__global__ void plain_count(int* v) { counter++; }                      // plain_count: race

__global__ void clears_late(int* v) {
  if (threadIdx.x == 0) v[N] = 0;
  atomicAdd(&v[N], v[threadIdx.x]);  // clears_late: race
}

__global__ void dirty_bins(int* v) {
  __shared__ int bins[N];
  atomicAdd(&bins[v[threadIdx.x] % 16], 1);  // dirty_bins: uninitialized
  __syncthreads();
  v[threadIdx.x] = bins[threadIdx.x % 16];
}

__global__ void dirty_tail(int* v) {
  __shared__ int s[N];
  if (threadIdx.x < 200) s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 128) v[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + 128];  // dirty_tail: uninitialized
}

__global__ void small_tile(int* v) {
  __shared__ int s[128];
  s[threadIdx.x] = v[threadIdx.x];  // small_tile: out-of-bounds
  __syncthreads();
  v[threadIdx.x] = s[0];
}

__global__ void small_local(int* v) {
  int counts[8] = {};
  for (int i = 0; i < 10; i++) counts[v[i]]++;  // small_local: out-of-bounds
  v[N + threadIdx.x] = counts[threadIdx.x % 8];
}

__global__ void past_table(int* v) { v[threadIdx.x] = table[threadIdx.x]; }  // past_table: out-of-bounds
__global__ void wrapped(int* v) { v[N + threadIdx.x] = v[threadIdx.x - 1]; }  // wrapped: out-of-bounds
__global__ void odd_vector(int* v) { ((int4*)(v + 1))[threadIdx.x] = int4{1, 2, 3, 4}; }  // odd_vector: misaligned
__global__ void shallow(const List* list) { list->items[threadIdx.x] = 1; }  // shallow: invalid-pointer

__global__ void never_set(int* v) {
  while (((volatile int*)v)[0] == 0) {}  // never_set: deadlock
}

__global__ void short_shuffle(int* v) {
  int value = v[threadIdx.x];
  if (threadIdx.x % 32 < 20) v[N + threadIdx.x] = __shfl_down_sync(~0u, value, 16);  // short_shuffle: uninitialized
}

__global__ void broadcast(int* v) {  // broadcast: clean
  __shared__ int flag, s[N];
  if (threadIdx.x == 0) flag = 0;
  s[threadIdx.x] = v[threadIdx.x];
  __syncthreads();
  if (s[N - 1 - threadIdx.x] > 9) flag = 1;
  __syncthreads();
  v[threadIdx.x] = flag;
}

__global__ void warp_tail(int* v) {  // warp_tail: clean
  __shared__ int s[N];
  int t = threadIdx.x, sum = s[t] = v[t];
  __syncthreads();
  if (t >= 32) return;
  for (int i = 32; i < N; i += 32) sum += s[t + i];
  for (int gap = 16; gap > 0; gap /= 2) {
    s[t] = sum;
    __syncwarp();
    if (t < gap) sum += s[t + gap];
    __syncwarp();
  }
  if (t == 0) v[0] = sum;
}

__global__ void padded(const Pair* in, Pair* out) {
  __shared__ Pair s[N];
  s[threadIdx.x].tag = 1, s[threadIdx.x].value = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = in ? in[threadIdx.x] : s[N - 1 - threadIdx.x];
}

__global__ void own_bytes(int* v) { ((char*)v)[threadIdx.x] += 1; }  // own_bytes: clean

#define WHEN(name) if (strcmp(argv[1], name) == 0)
#define RUN(kernel) WHEN(#kernel) kernel<<<1, N>>>(v)

int main(int, char** argv) {
  int host[5 * N], *v;
  for (int i = 0; i < 5 * N; i++) host[i] = i;
  cudaMalloc(&v, sizeof host);
  cudaMemcpy(v, host, sizeof host, cudaMemcpyHostToDevice);
  RUN(no_barrier); RUN(one_barrier); RUN(barrier_in_branch); RUN(shift); RUN(plain_count);
  RUN(clears_late); RUN(dirty_bins); RUN(dirty_tail); RUN(small_tile);
  RUN(small_local); RUN(past_table); RUN(wrapped); RUN(odd_vector); RUN(never_set);
  RUN(short_shuffle); RUN(broadcast); RUN(warp_tail); RUN(own_bytes);
  WHEN("shallow") {
    List list{host, N};
    cudaMemcpy(v, &list, sizeof list, cudaMemcpyHostToDevice);
    shallow<<<1, N>>>((List*)v);
  }
  WHEN("padded") {  // padded: clean
    Pair *a, *b;
    cudaMalloc(&a, N * sizeof(Pair)), cudaMalloc(&b, N * sizeof(Pair));
    padded<<<1, N>>>(NULL, a), padded<<<1, N>>>(a, b);
    cudaMemcpy(host, b, N * sizeof(Pair), cudaMemcpyDeviceToHost);
  }
  cudaDeviceReset();
}
