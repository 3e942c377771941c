// For instructions too rare to deserve a loop per type and modifier: one scalar function serves
// them all, on raw bits, and reads its options at run time.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "isa/form.h"
#include "isa/semantics.h"
#include "isa/type.h"

namespace grader::isa {

struct Options {
  Type type = Type::kNone;
  Type source = Type::kNone;
  uint32_t variant = 0;  // Eight bits, whose meaning is the instruction's own.
  bool ftz = false;
  bool sat = false;
};

struct Inputs {
  uint64_t a, b, c, d;  // Zero past the last; a predicate is 0 or 1.
};

struct Outputs {
  uint64_t first = 0, second = 0;
};

using Scalar = Outputs (*)(Options, Inputs);

void run_general(Scalar scalar, const RegisterFiles& files, const Slot* slots, uint32_t mode);
Semantics describe_general(Compute compute, Options options, std::initializer_list<Type> outputs,
                           std::initializer_list<Type> inputs);

// At most two outputs and four inputs, of which those of Type::kNone are left out. The first
// output is cut and extended to `options.type` when that is an integer.
template <Scalar kScalar>
Semantics general(Options options, std::initializer_list<Type> outputs,
                  std::initializer_list<Type> inputs) {
  const Compute compute = [](const RegisterFiles& files, const Slot* slots, uint32_t mode) {
    run_general(kScalar, files, slots, mode);
  };
  return describe_general(compute, options, outputs, inputs);
}

constexpr Type kWord = Type::kU32;
constexpr Type type_if(bool present, Type type) { return present ? type : Type::kNone; }
constexpr Outputs wrapped(Int128 value) { return {static_cast<uint64_t>(value)}; }

}  // namespace grader::isa
