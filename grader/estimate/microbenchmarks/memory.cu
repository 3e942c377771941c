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

// Each load waits for the one before. `lanes` of the warp read a line each.
__global__ void chase(const uint32_t* words, uint32_t first, uint32_t steps, uint32_t lines,
                      uint32_t* out) {
  uint32_t zero = 0;
#pragma unroll 1
  for (uint32_t step = first; step < first + steps; ++step)
    zero =
        __ldcg(words + size_t{(step * 32 + threadIdx.x) * 0x9e3779b1u & (lines - 1)} * 32 + zero);
  if (zero != 0) *out = 0;
}

double chase_cycles(uint32_t lines, int lanes, bool fresh) {
  auto* words = reinterpret_cast<uint32_t*>(memory);
  uint32_t first = 0;
  return cycles_per_microsecond * microseconds_each(1000, [&](size_t steps) {
           chase<<<1, lanes>>>(words, first, steps, lines, words);
           if (fresh) first += steps;
         });
}

// A power of two that is well within L2, and one well beyond it.
size_t small_bytes() {
  size_t bytes = 1;
  while (8 * bytes <= static_cast<size_t>(card.l2CacheSize)) bytes *= 2;
  return bytes;
}

}  // namespace

#define ACCESS(...) [=] __device__(uint32_t* words, uint32_t i) -> uint32_t { return __VA_ARGS__; }

void measure_memory() {
  const uint32_t near = small_bytes() / 16 - 1, far = memory_bytes / 16 - 1;
  const size_t all = memory_bytes / 32, many = 1 << 23;

  std::puts("\n[l2]");
  print("latency_cycles", chase_cycles(small_bytes() / kLine, 1, false));
  print("latency_32_lines_cycles", chase_cycles(small_bytes() / kLine, 32, false));
  print("read_gigabytes_per_second", 16 / nanoseconds_each(all, ACCESS(read16(words, i & near))));
  print("write_gigabytes_per_second", 16 / nanoseconds_each(all, ACCESS(write16(words, i & near))));
  print("copy_gigabytes_per_second",
        32 / nanoseconds_each(all, ACCESS(write16(words, (i & near) + read16(words, ~i & near)))));
  print("scattered_read_nanoseconds",
        nanoseconds_each(many, ACCESS(__ldcg(words + 4 * (scrambled(i) >> 4 & near)))));
  print("scattered_write_nanoseconds",
        nanoseconds_each(many, ACCESS(words[4 * (scrambled(i) >> 4 & near)] = 0)));
  print("scattered_sector_write_nanoseconds",
        2 * nanoseconds_each(many,
                             ACCESS(write16(words, (2 * (scrambled(i / 2) >> 4) + i % 2) & near))));
  print("strided_read_nanoseconds",
        nanoseconds_each(many, ACCESS(__ldcg(words + 4 * (2 * i & near)))));
  print("strided_write_nanoseconds", nanoseconds_each(many, ACCESS(words[4 * (2 * i & near)] = 0)));
  print("one_line_read_nanoseconds", 32 * nanoseconds_each(many, ACCESS(__ldcg(words + i % 32))));
  print("one_line_write_nanoseconds", 32 * nanoseconds_each(many, ACCESS(words[i % 32] = 0)));
  for (int percent = 20; percent <= 200; percent += 10) {
    const size_t count = size_t{1} * card.l2CacheSize / 100 * percent / 16 / 1024 * 1024;
    char key[40];
    std::snprintf(key, sizeof key, "sweep_%d", percent);
    print(key, 16e-3 * count / microseconds_each(8, [&](size_t n) {
                 while (n--) launch(ACCESS(read16(words, i)), count);
               }));
    std::snprintf(key, sizeof key, "cycle_%d", percent);
    const uint32_t period = count;
    print(key, 16 / nanoseconds_each(all, ACCESS(read16(words, i % period))));
    std::snprintf(key, sizeof key, "random_%d", percent);
    print(key,
          16 / nanoseconds_each(
                   all, ACCESS(read16(words, (scrambled(i / 8) >> 4) % (period / 8) * 8 + i % 8))));
    std::snprintf(key, sizeof key, "written_%d", percent);
    print(key, 16 / nanoseconds_each(all, ACCESS(write16(words, i % period))));
  }

  std::puts("\n[dram]");
  print("latency_cycles", chase_cycles(memory_bytes / kLine, 1, true));
  print("read_gigabytes_per_second", 16 / nanoseconds_each(all, ACCESS(read16(words, i))));
  print("write_gigabytes_per_second", 16 / nanoseconds_each(all, ACCESS(write16(words, i))));
  print("copy_gigabytes_per_second",
        32 / nanoseconds_each(all / 2, ACCESS(write16(words, i + far / 2 + 1 + read16(words, i)))));
  print("scattered_read_nanoseconds",
        nanoseconds_each(many, ACCESS(__ldcg(words + size_t{4} * (scrambled(i) >> 4 & far)))));
  print("scattered_write_nanoseconds",
        nanoseconds_each(many, ACCESS(words[size_t{4} * (scrambled(i) >> 4 & far)] = 0)));
  print("scattered_line_nanoseconds",
        8 * nanoseconds_each(many,
                             ACCESS(read16(words, (8 * (scrambled(i / 8) >> 4) + i % 8) & far))));
  print("stride_64_read_nanoseconds",
        nanoseconds_each(all / 4, ACCESS(__ldcg(words + size_t{16} * i))));
  print("stride_128_read_nanoseconds",
        nanoseconds_each(all / 8, ACCESS(__ldcg(words + size_t{32} * i))));
  print("stride_32_write_nanoseconds", nanoseconds_each(all / 2, ACCESS(words[size_t{8} * i] = 0)));
  print("stride_128_write_nanoseconds",
        nanoseconds_each(all / 8, ACCESS(words[size_t{32} * i] = 0)));

  std::puts("\n[atomic_nanoseconds]");
  const size_t some = 1 << 18;
  print("one_address",
        nanoseconds_each(some, ACCESS((atomicAdd(reinterpret_cast<float*>(words), 0.0f), 0))));
  print("one_address_integer",
        nanoseconds_each(some, ACCESS((atomicAdd(words + (i >> 30), i >> 30), 0))));
  print("one_address_returned",
        nanoseconds_each(some, ACCESS(atomicAdd(words + (i >> 30), i >> 30))));
  print("one_address_double",
        nanoseconds_each(some, ACCESS((atomicAdd(reinterpret_cast<double*>(words), 0.0), 0))));
  print("one_address_swap", nanoseconds_each(some, ACCESS(atomicCAS(words + (i >> 30), i, 0))));
  print("one_sector", 8 * nanoseconds_each(some, ACCESS((atomicAdd(words + i % 8, i >> 30), 0))));
  print("one_line",
        32 * nanoseconds_each(8 * some, ACCESS((atomicAdd(words + i % 32, i >> 30), 0))));
  print("bins_8",
        nanoseconds_each(some, ACCESS((atomicAdd(words + (scrambled(i) >> 29), i >> 30), 0))));
  print("bins_32",
        nanoseconds_each(some, ACCESS((atomicAdd(words + (scrambled(i) >> 27), i >> 30), 0))));
  print("bins_256",
        nanoseconds_each(4 * some, ACCESS((atomicAdd(words + (scrambled(i) >> 24), i >> 30), 0))));
  print("bins_4096",
        nanoseconds_each(4 * some, ACCESS((atomicAdd(words + (scrambled(i) >> 20), i >> 30), 0))));
  print("scattered",
        nanoseconds_each(many,
                         ACCESS((atomicAdd(words + 4 * (scrambled(i) >> 4 & near), i >> 30), 0))));
  print("coalesced_sector",
        8 * nanoseconds_each(many, ACCESS((atomicAdd(words + (i & (4 * near + 3)), i >> 30), 0))));
}
