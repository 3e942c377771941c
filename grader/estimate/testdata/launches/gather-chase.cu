// Compares pointer chasing through rings of several sizes, by one thread, many, and four walks a thread.
#include "timing.h"

__global__ void chase(const unsigned* next, unsigned nodes, int hops, unsigned* ends) {
  unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned at = me * 7919u % nodes;
  for (int h = 0; h < hops; ++h) at = next[at];
  ends[me] = at;
}

__global__ void chase_four(const unsigned* next, unsigned nodes, int hops, unsigned* ends) {
  unsigned me = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned at[4];
  for (int k = 0; k < 4; ++k) at[k] = (4 * me + k) * 7919u % nodes;
  for (int h = 0; h < hops; ++h)
    for (int k = 0; k < 4; ++k) at[k] = next[at[k]];
  ends[me] = at[0] ^ at[1] ^ at[2] ^ at[3];
}

// One random cycle through all the nodes.
static std::vector<unsigned> ring(unsigned nodes) {
  std::vector<unsigned> next(nodes);
  for (unsigned i = 0; i < nodes; ++i) next[i] = i;
  for (unsigned i = nodes - 1; i > 0; --i) std::swap(next[i], next[next_random() % i]);
  return next;
}

int main() {
  const unsigned tiny = 4096, medium = 2000000, large = 40000000;
  Buffer<unsigned> a(ring(tiny)), b(ring(medium)), c(ring(large)), ends(1 << 18);

  time_launch("one-thread-16kb", [&] { chase<<<1, 1>>>(a, tiny, 20000, ends); });
  time_launch("one-thread-8mb", [&] { chase<<<1, 1>>>(b, medium, 10000, ends); });
  time_launch("one-warp-8mb", [&] { chase<<<1, 32>>>(b, medium, 2000, ends); });
  time_launch("full-grid-16kb", [&] { chase<<<1024, 256>>>(a, tiny, 100, ends); });
  time_launch("full-grid-8mb", [&] { chase<<<1024, 256>>>(b, medium, 30, ends); });
  time_launch("warp-per-sm-160mb", [&] { chase<<<132, 32>>>(c, large, 1200, ends); });
  time_launch("warp-per-sm-four-160mb", [&] { chase_four<<<132, 32>>>(c, large, 300, ends); });
  time_launch("full-grid-160mb", [&] { chase<<<1024, 256>>>(c, large, 24, ends); });
  return 0;
}
