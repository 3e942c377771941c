// What the headers of glibc 2.28 and Linux 4.18 lack. These numbers are the same on every
// processor.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace grader {

constexpr int kPidfdOpenCall = 434, kClone3Call = 435, kCloseRangeCall = 436;
constexpr int kLandlockCreateCall = 444, kLandlockAddRuleCall = 445, kLandlockRestrictCall = 446;

inline int thread_id() { return static_cast<int>(syscall(SYS_gettid)); }

}  // namespace grader
