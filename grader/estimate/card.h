// A GPU, as the figures that `grader gpu calibrate` measures on it. Each is named as in its file.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "support/files.h"

namespace grader::estimate {

constexpr const char* kDefaultCard = "h100";
constexpr int kCardFormat = 1;
constexpr double kSchedulers = 4;  // In a multiprocessor, each with a quarter of its units.

struct Card {
  std::string name;   // The file's, as one word and without its extension.
  std::string model;  // As the driver gives it.
  double clock_megahertz = 0;
  fs::path file;
  struct {
    double count, warps, blocks, shared_kibibytes, block_start_cycles;
  } multiprocessor{};
  // For which one warp's instruction holds a multiprocessor's units of that kind.
  struct {
    double fp32, integer, integer_multiply, half, fp64, special_function, tensor;
    double wavefront, l1_line, shared_float_atomic, constant, constant_miss, texture, barrier;
  } interval_cycles{};
  struct {
    double fp64, special_function, tensor, shuffle, shared, constant, texture, l2, dram, fence,
        barrier;
  } latency_cycles{};
  // Data that is used over and over all stays up to the first size, and none does from the second.
  struct {
    double kept_mebibytes, lost_mebibytes;
  } l2_size{};
  // A scattered access is of one word, in a line of its own.
  struct Rates {
    double read_gigabytes_per_second, write_gigabytes_per_second, copy_gigabytes_per_second;
    double scattered_read_nanoseconds, scattered_write_nanoseconds;
  } l2{}, dram{};
  // The first two are of one address.
  struct {
    double integer, floating, scattered;
  } atomic_nanoseconds{};
  // What a call takes of the host's time, and what each piece of work takes of the device's at
  // least.
  struct {
    double call, launch, record, synchronize, allocate, pin_mebibyte;
  } host_microseconds{};
  struct {
    double kernel, graph_node, copy;
  } device_microseconds{};
  struct {
    double engines, pinned_gigabytes_per_second, pageable_gigabytes_per_second,
        faulted_gigabytes_per_second;
  } copy{};

  [[nodiscard]] uint32_t multiprocessor_count() const {
    return static_cast<uint32_t>(multiprocessor.count);
  }
  // Of a line, when so many other bytes have been used since it was.
  [[nodiscard]] double l2_miss_chance(double bytes) const {
    const auto [kept, lost] = l2_size;
    return std::clamp((bytes / (1 << 20) - kept) / std::max(lost - kept, 1e-3), 0.0, 1.0);
  }
  [[nodiscard]] double flops_per_microsecond(bool doubles) const {
    return 64 * multiprocessor.count * clock_megahertz /
           (doubles ? interval_cycles.fp64 : interval_cycles.fp32);
  }
  // In halves, of which the measured instruction multiplies 16 x 8 x 16.
  [[nodiscard]] double tensor_flops_per_microsecond() const {
    return 4096 * multiprocessor.count * clock_megahertz / interval_cycles.tensor;
  }
};

// A card that ships with the grader, by name, or else a file. Throws Error.
Card load_card(const std::string& name_or_file = kDefaultCard);

}  // namespace grader::estimate
