// L2, DRAM and the atomic units, which all multiprocessors share.
#include "measure.cuh"

namespace {

constexpr int kThreads = 256;
constexpr size_t kLine = 128;

// Thread i of `count` does `access(words, i)`; four are in flight at a time.
template <class Access>
__global__ void spread(Access access, uint32_t count, uint32_t* words) {
  const uint32_t first = blockIdx.x * 4 * kThreads + threadIdx.x;
  uint32_t sum = 0;
#pragma unroll
  for (uint32_t i = 0; i < 4; ++i) sum += access(words, first + i * kThreads);
  if (sum == count) words[0] = 0;
}

template <class Access>
void launch(Access access, size_t count) {
  spread<<<count / (4 * kThreads), kThreads>>>(access, count, reinterpret_cast<uint32_t*>(memory));
}

template <class Access>
double nanoseconds_each(size_t count, Access access) {
  return 1000 * microseconds_each(count, [&](size_t threads) { launch(access, threads); });
}

__device__ uint32_t read16(const uint32_t* words, size_t index) {
  const uint4 value = __ldcg(reinterpret_cast<const uint4*>(words) + index);
  return value.x + value.y + value.z + value.w;
}

__device__ uint32_t write16(uint32_t* words, size_t index) {
  reinterpret_cast<uint4*>(words)[index] = {};
  return 0;
}

// Each load waits for the one before.
__global__ void chase(const uint32_t* words, uint32_t first, uint32_t steps, uint32_t lines,
                      uint32_t* out) {
  uint32_t zero = 0;
#pragma unroll 1
  for (uint32_t step = first; step < first + steps; ++step)
    zero = __ldcg(words + size_t{step * 0x9e3779b1u & (lines - 1)} * 32 + zero);
  if (zero != 0) *out = 0;
}

double chase_cycles(uint32_t lines, bool fresh) {
  auto* words = reinterpret_cast<uint32_t*>(memory);
  uint32_t first = 0;
  return cycles_per_microsecond * microseconds_each(1000, [&](size_t steps) {
           chase<<<1, 1>>>(words, first, steps, lines, words);
           if (fresh) first += steps;
         });
}

// A power of two that is well within L2.
size_t small_bytes() {
  size_t bytes = 1;
  while (8 * bytes <= static_cast<size_t>(card.l2CacheSize)) bytes *= 2;
  return bytes;
}

}  // namespace

#define ACCESS(...) [=] __device__(uint32_t* words, uint32_t i) -> uint32_t { return __VA_ARGS__; }

// `mask` keeps the accesses within L2, or lets them roam the whole memory. Returns a read's time.
static double print_rates(const char* level, uint32_t mask) {
  const size_t all = memory_bytes / 32, many = 1 << 23;
  std::printf("\n[%s]\n", level);
  const double read = nanoseconds_each(all, ACCESS(read16(words, i & mask)));
  print("read_gigabytes_per_second", 16 / read);
  print("write_gigabytes_per_second", 16 / nanoseconds_each(all, ACCESS(write16(words, i & mask))));
  print("copy_gigabytes_per_second",
        32 / nanoseconds_each(all / 2, ACCESS(write16(words, ((i + mask / 2 + 1) & mask) +
                                                                 read16(words, i & mask)))));
  print("scattered_read_nanoseconds",
        nanoseconds_each(many, ACCESS(__ldcg(words + size_t{4} * (scrambled(i) >> 4 & mask)))));
  print("scattered_write_nanoseconds",
        nanoseconds_each(many, ACCESS(words[size_t{4} * (scrambled(i) >> 4 & mask)] = 0)));
  return read;
}

void measure_memory() {
  const uint32_t near = small_bytes() / 16 - 1, far = memory_bytes / 16 - 1;
  const size_t all = memory_bytes / 32, many = 1 << 23, some = 1 << 18;
  // Ends the table of the multiprocessor's latencies.
  print("l2", chase_cycles(small_bytes() / kLine, false));
  print("dram", chase_cycles(memory_bytes / kLine, true));

  const double hit = print_rates("l2", near), miss = print_rates("dram", far);

  // The sizes at which reading the same data round and round starts and stops getting slower.
  double kept = 0, lost = 0;
  for (int percent = 25; percent <= 200 && lost == 0; percent += 5) {
    const uint32_t period = size_t{1} * card.l2CacheSize / 100 * percent / 16 / 1024 * 1024;
    const double missed =
        (nanoseconds_each(all, ACCESS(read16(words, i % period))) - hit) / (miss - hit);
    if (missed < 0.1 || kept == 0) kept = period / 65536.0;
    if (missed > 0.8 || percent == 200) lost = period / 65536.0;
  }
  std::puts("\n[l2_size]");
  print("kept_mebibytes", kept);
  print("lost_mebibytes", lost);

  // `i >> 30` is 0, which the compiler cannot know, and so it cannot add for the whole warp at
  // once.
  std::puts("\n[atomic_nanoseconds]");
  print("integer", nanoseconds_each(some, ACCESS((atomicAdd(words + (i >> 30), i >> 30), 0))));
  print("floating",
        nanoseconds_each(some, ACCESS((atomicAdd(reinterpret_cast<float*>(words), 0.0f), 0))));
  print("scattered",
        nanoseconds_each(many,
                         ACCESS((atomicAdd(words + 4 * (scrambled(i) >> 4 & near), i >> 30), 0))));
}
