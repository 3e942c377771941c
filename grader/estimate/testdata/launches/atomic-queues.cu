// Compares appends to one queue and to many, work stealing from a counter, and hash-set inserts.
#include <cooperative_groups.h>

#include "timing.h"

namespace cg = cooperative_groups;

__global__ void append(const int* items, int n, int below, int* queue, int* tail) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && items[i] < below) queue[atomicAdd(tail, 1)] = i;
}

__global__ void append_coalesced(const int* items, int n, int below, int* queue, int* tail) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (items[i] >= below) continue;
    cg::coalesced_group active = cg::coalesced_threads();
    int base = 0;
    if (active.thread_rank() == 0) base = atomicAdd(tail, (int)active.size());
    queue[active.shfl(base, 0) + active.thread_rank()] = i;
  }
}

__global__ void append_buckets(const int* items, int n, int buckets, int room, int* queues, int* tails) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int b = items[i] % buckets, slot = atomicAdd(&tails[b], 1);
  if (slot < room) queues[b * room + slot] = i;
}

__global__ void persistent_workers(const int* items, int jobs, int* results, int* next) {
  for (;;) {
    int job = 0;
    if (threadIdx.x % 32 == 0) job = atomicAdd(next, 1);
    job = __shfl_sync(~0u, job, 0);
    if (job >= jobs) return;
    int i = job * 32 + threadIdx.x % 32;
    unsigned h = items[i];
    for (int k = items[job] % 16; k >= 0; --k) h = (h ^ h >> 15) * 0x2c1b3c6du;
    results[i] = h;
  }
}

__global__ void insert_keys(const int* items, int n, int* table, unsigned mask) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  int key = items[i] + 1;
  for (unsigned slot = (key * 2654435761u >> 7) & mask;; slot = (slot + 1) & mask) {
    int old = atomicCAS(&table[slot], 0, key);
    if (old == 0 || old == key) return;
  }
}

int main() {
  const int n = 5000000, range = 1000000000, grid = (n + 255) / 256;
  Buffer<int> items(random_values<int>(n, range)), queue(n), tails(40000), sparse_set(1 << 22), tight_set(1 << 20);
  auto reset = [&] { tails.clear(); };
  time_launch("append-half", [&] { append<<<grid, 256>>>(items, n, range / 2, queue, tails); }, reset);
  time_launch("append-rare", [&] { append<<<grid, 256>>>(items, n, range / 500, queue, tails); }, reset);
  time_launch("append-coalesced", [&] { append_coalesced<<<600, 256>>>(items, n, range / 4, queue, tails); }, reset);
  time_launch("buckets-16", [&] { append_buckets<<<2000, 250>>>(items, 500000, 16, 40000, queue, tails); }, reset);
  time_launch("buckets-40000", [&] { append_buckets<<<12000, 250>>>(items, 3000000, 40000, 120, queue, tails); }, reset);
  time_launch("persistent", [&] { persistent_workers<<<132, 128>>>(items, 100000, queue, tails); }, reset);
  time_launch("hash-third-full", [&] { insert_keys<<<11000, 128>>>(items, 1408000, sparse_set, (1 << 22) - 1); },
              [&] { sparse_set.clear(); });
  time_launch("hash-nearly-full", [&] { insert_keys<<<7200, 128>>>(items, 921600, tight_set, (1 << 20) - 1); },
              [&] { tight_set.clear(); });
  return 0;
}
