// Mistakes of synchronisation and of initialisation, marked as in mistakes.cu.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <string.h>

#include <cuda/atomic>
#include <cuda/barrier>

namespace cg = cooperative_groups;

__global__ void volatile_sum(volatile int* v) {
  if (threadIdx.x == 0) v[0] = v[0] + 1;  // volatile-sum: race
}

__global__ void volatile_winner(volatile int* v) {
  if (threadIdx.x == 0) v[0] = blockIdx.x + 1;  // volatile-winner: race
}

__global__ void volatile_maximum(volatile int* v) {
  if (threadIdx.x == 0 && blockIdx.x + 1 > v[0]) v[0] = blockIdx.x + 1;  // volatile-maximum: race
}

__global__ void volatile_flag(volatile int* v) { v[0] = 1; }  // volatile-flag: clean

__global__ void volatile_relay(volatile int* v) {
  if (threadIdx.x != 0) return;
  while (v[0] != blockIdx.x) continue;
  v[1] = v[1] + 2;  // volatile-relay: clean
  __threadfence();
  v[0] = blockIdx.x + 1;
}

__device__ void lock(int* word) {
  while (atomicCAS(word, 0, 1) != 0) continue;
  __threadfence();
}

__device__ void unlock(int* word) {
  __threadfence();
  atomicExch(word, 0);
}

__global__ void locked(int* v, int locks) {
  if (threadIdx.x != 0) return;
  lock(v + blockIdx.x % locks);
  // one-lock: clean
  v[9] += 1;  // two-locks: race
  unlock(v + blockIdx.x % locks);
}

__global__ void exchange(int* v, int how) {
  __shared__ int s[32];
  s[threadIdx.x] = threadIdx.x;
  if (how == 0) v[0] = __shfl_sync(~0u, v[1], 0);
  if (how == 1) __syncwarp();
  v[32 + threadIdx.x] = s[31 - threadIdx.x];  // shuffle-as-barrier: race
  // syncwarp-as-barrier: clean
}

__global__ void masks(int* v, int how) {
  const int t = threadIdx.x;
  if (how == 0) v[t] = __shfl_sync(0xffff, t, 0);     // shuffle-mask: barrier-divergence
  if (how == 1) v[t] = __ballot_sync(0xffff, t > 3);  // vote-mask: barrier-divergence
  if (how == 2) v[t] = __shfl_sync(t < 16 ? 0xffff : 0xffff0000, t, t & 16);  // two-masks: clean
  if (how == 3 && t < 16) v[t] = __shfl_sync(0xffff, t, 0);                   // half-mask: clean
}

__global__ void third_reader(int* v) {
  __shared__ int word;
  const int t = threadIdx.x;
  if (t == 0) word = 1;
  __syncwarp();
  if (t == 0) v[0] = word;
  if (t == 5) v[1] = word;
  if (t == 1) v[2] = word;
  if (t < 2) __syncwarp(3);
  if (t == 0) word = 2;  // third-reader: race
}

__global__ void one_lane_arrives(int* v) {
  __shared__ int s[32];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  if (threadIdx.x == 0) init(&ready, 33);
  __syncthreads();
  if (threadIdx.x < 32) {
    s[threadIdx.x] = 1;
    if (threadIdx.x == 0) (void)ready.arrive();
  } else {
    ready.arrive_and_wait();
    v[threadIdx.x] = s[threadIdx.x - 32];  // one-lane-arrives: race
  }
  __syncthreads();
}

__global__ void tiles(int* v) {
  __shared__ int s[64];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  s[threadIdx.x] = cg::reduce(tile, v[100], cg::plus<int>());
  tile.sync();
  if (threadIdx.x % 3 == 0) {
    const auto active = cg::coalesced_threads();
    v[threadIdx.x] = s[threadIdx.x ^ 7] + active.shfl(1, 0);  // tiles: clean
  }
}

__global__ void two_arrays(int* v, int last) {
  int first[4], second[4];
  for (int i = 0; i < 4; ++i) first[i] = second[i] = v[i];
  for (int i = 0; i <= last; ++i) first[i] = i;  // next-array: out-of-bounds
  v[8] = first[v[0]] + second[v[1]];             // whole-array: clean
}

__global__ void bytes_then_word(unsigned* v, int bytes) {
  __shared__ unsigned word;
  for (int i = 0; i < bytes; ++i) reinterpret_cast<unsigned char*>(&word)[i] = 1;
  v[0] = bytes == 2 ? word & 0xffff : 0;  // written-half: clean
  v[1] = bytes == 3 ? word * 3 : 0;       // unwritten-byte: uninitialized
}

__global__ void byte_counters(unsigned char* bytes) {
  if (threadIdx.x % 2 == 0) {
    cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(bytes[threadIdx.x]).fetch_add(1);
  } else {
    bytes[threadIdx.x] = 1;  // byte-beside-atomic: clean
  }
}

__global__ void search(int* level, int* count) {
  const int next = (threadIdx.x + 1) % 8;
  if (level[next] != 0) return;
  level[next] = 1;                            // search-and-count: race
  if (count != nullptr) atomicAdd(count, 1);  // search: clean
}

__global__ void bulk_store(int* v, bool waits) {
  namespace bulk = cuda::device::experimental;
  __shared__ alignas(16) int tile[4];
  for (int& word : tile) word = 1;
  bulk::fence_proxy_async_shared_cta();
  bulk::cp_async_bulk_shared_to_global(v, tile, sizeof tile);  // bulk-source-reused: race
  bulk::cp_async_bulk_commit_group();
  if (waits) bulk::cp_async_bulk_wait_group_read<0>();  // bulk-source-awaited: clean
  tile[0] = 2;
  bulk::cp_async_bulk_wait_group_read<0>();
}

__global__ void partial_copy(int* v) {
  __shared__ alignas(16) int tile[4];
  if (threadIdx.x == 32) v[1] = 7;  // partial-copy: race
  if (threadIdx.x != 0) return;
  __pipeline_memcpy_async(tile, v, 16, 8);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  v[8] = tile[1];
}

__global__ void fetch(cudaTextureObject_t texture, int* v) {
  v[0] = tex1Dfetch<int>(texture, 3);  // unwritten-texel: uninitialized
}

cudaTextureObject_t unwritten_texture() {
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {nullptr, cudaCreateChannelDesc<int>(), 64};
  cudaMalloc(&resource.res.linear.devPtr, 64);
  const cudaTextureDesc reading = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
  return texture;
}

__global__ void scoped(int* v, int stride) {
  atomicAdd_block(v + blockIdx.x * stride, 1);  // block-scope: race
  // block-scope-apart: clean
}

__global__ void read_only(int* v, bool cached) {
  v[1 + blockIdx.x] = 5;
  __threadfence();
  if (atomicAdd(v, 1) != 1) return;
  v[9] = cached ? __ldg(v + 2 - blockIdx.x) : v[2 - blockIdx.x];  // read-only-cache: race
  // coherent-read: clean
}

int main(int, char** argv) {
  const auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  int* v;
  cudaMalloc(&v, 1024);
  cudaMemset(v, 0, 1024);
  if (is("volatile-sum")) volatile_sum<<<4, 32>>>(v);
  if (is("volatile-winner")) volatile_winner<<<4, 32>>>(v);
  if (is("volatile-maximum")) volatile_maximum<<<4, 32>>>(v);
  if (is("volatile-flag")) volatile_flag<<<4, 32>>>(v);
  if (is("volatile-relay")) volatile_relay<<<4, 32>>>(v);
  if (is("one-lock")) locked<<<4, 32>>>(v, 1);
  if (is("two-locks")) locked<<<4, 32>>>(v, 2);
  if (is("shuffle-as-barrier")) exchange<<<1, 32>>>(v, 0);
  if (is("syncwarp-as-barrier")) exchange<<<1, 32>>>(v, 1);
  if (is("shuffle-mask")) masks<<<1, 32>>>(v, 0);
  if (is("vote-mask")) masks<<<1, 32>>>(v, 1);
  if (is("two-masks")) masks<<<1, 32>>>(v, 2);
  if (is("half-mask")) masks<<<1, 32>>>(v, 3);
  if (is("third-reader")) third_reader<<<1, 32>>>(v);
  if (is("one-lane-arrives")) one_lane_arrives<<<1, 64>>>(v);
  if (is("tiles")) tiles<<<1, 64>>>(v);
  if (is("next-array")) two_arrays<<<1, 1>>>(v, 4);
  if (is("whole-array")) two_arrays<<<1, 1>>>(v, 3);
  if (is("written-half")) bytes_then_word<<<1, 1>>>(reinterpret_cast<unsigned*>(v), 2);
  if (is("unwritten-byte")) bytes_then_word<<<1, 1>>>(reinterpret_cast<unsigned*>(v), 3);
  if (is("byte-beside-atomic")) byte_counters<<<1, 64>>>(reinterpret_cast<unsigned char*>(v));
  if (is("search")) search<<<2, 64>>>(v, nullptr);
  if (is("search-and-count")) search<<<2, 64>>>(v, v + 100);
  if (is("bulk-source-reused")) bulk_store<<<1, 1>>>(v, false);
  if (is("bulk-source-awaited")) bulk_store<<<1, 1>>>(v, true);
  if (is("partial-copy")) partial_copy<<<1, 64>>>(v);
  if (is("unwritten-texel")) fetch<<<1, 1>>>(unwritten_texture(), v);
  if (is("block-scope")) scoped<<<2, 32>>>(v, 0);
  if (is("block-scope-apart")) scoped<<<2, 32>>>(v, 1);
  if (is("read-only-cache")) read_only<<<2, 1>>>(v, true);
  if (is("coherent-read")) read_only<<<2, 1>>>(v, false);
  cudaFree(v);
}
