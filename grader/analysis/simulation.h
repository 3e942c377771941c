// What the user of a simulated launch may choose, and what it may ask afterwards.
#pragma once

#include "device/device.h"

namespace grader {

struct SimulationOptions {
  Profile profile = Profile::kModern;
  uint64_t instruction_limit = 4'000'000'000;  // Warp instructions in one launch.
  uint64_t print_limit = uint64_t{16} << 30;   // Bytes that printf may format, in all launches.
  bool trace = false;                          // Keep requests and timelines for pictures.
};

// From the lowest to past the highest address that plain loads, or plain stores, touched in a
// buffer.
struct Footprint {
  DeviceAddress begin = 0, end = 0;
  bool write = false;
};

}  // namespace grader
