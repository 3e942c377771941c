// What the user of a simulated launch may choose, and what it may ask afterwards.
#pragma once

#include "device/device.h"

namespace grader {

struct SimulationOptions {
  Profile profile = Profile::kModern;
  uint64_t instruction_limit = 4'000'000'000;  // Warp instructions in one launch.
  uint64_t print_limit = uint64_t{16} << 30;   // Bytes that printf may format, in all launches.
  bool trace = false;                          // Keep requests and timelines for pictures.
  Schedule schedule;
  // Tests judge a race between volatile stores by its results, under other schedules. Where there
  // are none, it is an error in itself.
  bool has_expected_results = false;
  // Unless 0, a launch runs only a sample of its blocks, of about this many instructions, and with
  // no race check. Its results are then incomplete, and only its estimate is of use.
  uint64_t sampled_instructions = 0;
  // Launches run whole while they fit in so many, as their results may steer later ones. Each copy
  // to the host shows that they do, and renews the allowance.
  uint64_t unsampled_instructions = 0;
};

// A range of a buffer in which a launch made one kind of access, at least at both its ends.
struct Footprint {
  DeviceAddress begin = 0, end = 0;
  bool write = false;
  bool solid = false;    // And at every byte between.
  bool strong = false;   // Atomic or volatile.
  bool signals = false;  // Volatile or of system scope, as accesses are that the host may meet.
};

}  // namespace grader
