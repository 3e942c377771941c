// Something wrong with a program, as data: its cause, and the lines, threads and memory that show
// it. Only views turn it into a sentence.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/cause.h"
#include "report/schedule.h"

namespace grader {

enum class Severity { kError, kWarning };
enum class MemorySpace : uint8_t { kGlobal, kShared, kLocal, kConstant, kTexture };
enum class AccessKind : uint8_t { kLoad, kStore, kAtomic };
// Where an uninitialised value came to matter.
enum class ValueUse : uint8_t { kBranch, kAddress, kSize, kStore, kUpdate, kArrivals, kWait };

struct SourceLine {
  std::string file;  // As the compiler was given it.
  int line = 0;      // 0 when unknown.

  auto operator<=>(const SourceLine&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Dim3 {
  uint32_t x = 1, y = 1, z = 1;

  [[nodiscard]] uint64_t volume() const { return uint64_t{x} * y * z; }
  bool operator==(const Dim3&) const = default;
};

// A thread of a launch, or the host, and the access that it made.
struct Actor {
  Dim3 block, thread;
  AccessKind access = AccessKind::kLoad;
  SourceLine where;

  bool operator==(const Actor&) const = default;
};

// An address, as an offset into the buffer or variable that it is in or has strayed from.
struct Place {
  std::string variable;
  MemorySpace space = MemorySpace::kGlobal;
  uint64_t size = 0;  // Of the whole variable.
  int64_t offset = 0;
  uint32_t element_bytes = 1;

  bool operator==(const Place&) const = default;
};

// The few accesses to one element that show how the order of warps mattered.
struct Interleaving {
  enum class Deed : uint8_t {
    kReads,
    kReadsUnwritten,
    kWrites,
    kOverwrites,  // What another thread wrote since this one read.
    kWritesUnseen,
    kUpdates,
    kFailsToSwap,
  };
  struct Turn {
    Actor actor;
    Deed deed = Deed::kReads;
    uint64_t bits = 0;  // What it found, if it changed nothing, or else what it left.

    bool operator==(const Turn&) const = default;
  };

  Place place = Place();
  bool holds_floats = false;
  Dim3 grid, block;
  std::vector<Turn> turns;

  bool operator==(const Interleaving&) const = default;
};

// Each cause sets only the facts that apply to it. GCC 12 warns of uninitialised strings unless
// the nested structs are constructed explicitly.
struct Finding {
  Cause cause = Cause::kTestFailed;
  FindingKind kind = kind_of(cause);
  Severity severity = Severity::kError;
  SourceLine where = SourceLine();
  SourceLine other = SourceLine();  // A race's second access, an uninitialised value's use.

  Dim3 grid, block;  // The launch's sizes.
  Actor actor = Actor(), other_actor = Actor();
  Place place = Place();
  ValueUse use = ValueUse::kBranch;
  std::string destination;  // The variable that an uninitialised value was stored in.

  std::string call;                  // The CUDA call at fault, or the kernel that it launched.
  std::optional<std::string> error;  // Set when that call failed: the name of its code, if any.
  std::string name;                  // Of the function, argument, instruction or measure concerned.
  uint64_t amount = 0, limit = 0;
  double measured = 0, cap = 0;
  std::string quoted;  // The words of a test, an assertion, an exercise's author or a driver.

  // Of a fault that the default schedule did not show.
  Schedule schedule = Schedule();
  Interleaving interleaving = Interleaving();

  bool operator==(const Finding&) const = default;
};

}  // namespace grader
