// Arithmetic on f16 and bf16, alone and in pairs. The rarer forms of min and max, which these
// types share with f32, are here too.
#include "isa/families.h"
#include "isa/float_format.h"
#include "isa/general.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

// Options::variant.
constexpr uint32_t kHalfRelu = 1;
constexpr uint32_t kPropagatesNan = 2;
constexpr uint32_t kXorSign = 4;

// Each is exact in a double, or rounded to odd, so that only the last rounding counts.
using HalfOperation = double (*)(uint32_t variant, double a, double b, double c);

double add(uint32_t /*variant*/, double a, double b, double /*c*/) {
  return add_rounding_to_odd(a, b);
}
double subtract(uint32_t /*variant*/, double a, double b, double /*c*/) {
  return add_rounding_to_odd(a, -b);
}
double multiply(uint32_t /*variant*/, double a, double b, double /*c*/) { return a * b; }
double negate(uint32_t /*variant*/, double a, double /*b*/, double /*c*/) { return -a; }
double absolute(uint32_t /*variant*/, double a, double /*b*/, double /*c*/) { return std::abs(a); }

double multiply_add(uint32_t variant, double a, double b, double c) {
  const double result = add_rounding_to_odd(a * b, c);
  return (variant & kHalfRelu) != 0 && result <= 0 ? 0 : result;
}

template <bool kMaximum>
double choose(uint32_t variant, double a, double b, double /*c*/) {
  if ((variant & kPropagatesNan) != 0 && std::isunordered(a, b)) return NAN;
  if ((variant & kXorSign) == 0) return extremum<kMaximum>(a, b);
  const double magnitude = extremum<kMaximum>(std::abs(a), std::abs(b));
  return std::signbit(a) != std::signbit(b) ? -magnitude : magnitude;
}

template <HalfOperation kOperation>
Outputs on_elements(Options options, Inputs in) {
  const Type element = element_of(options.type);
  uint64_t result = 0;
  for (int shift = 0; shift < bits_of(options.type); shift += bits_of(element)) {
    const auto operand = [&](uint64_t bits) { return decode(element, bits >> shift, options.ftz); };
    const double value = kOperation(options.variant, operand(in.a), operand(in.b), operand(in.c));
    const double kept = options.sat ? clamp_to_unit(value) : value;
    result |= (options.ftz ? encode_flushing(element, kept) : encode(element, kept)) << shift;
  }
  return {result};
}

// Plain f16 arithmetic has loops of its own, in floats. They hold a product exactly, and have so
// many more bits that rounding a sum of two halves twice does no harm.
float fast_add(float a, float b) { return a + b; }
float fast_subtract(float a, float b) { return a - b; }
float fast_multiply(float a, float b) { return a * b; }

// Rounded to odd.
float fast_multiply_add(float a, float b, float c) {
  const float product = a * b;
  const float sum = product + c;
  const float c_share = sum - product;
  const float error = (product - (sum - c_share)) + (c - c_share);
  const auto bits = std::bit_cast<uint32_t>(sum);
  const uint32_t odd = (bits - ((bits ^ std::bit_cast<uint32_t>(error)) >> 31)) | 1;
  return std::bit_cast<float>(std::abs(error) > 0 ? odd : bits);
}

template <auto kFast, int kElements, class... Words>
uint32_t on_f16(Words... words) {
  const auto at = [&](int shift) -> uint32_t {
    return float_to_half(kFast(half_to_float(words >> shift)...));
  };
  return kElements == 2 ? at(16) << 16 | at(0) : at(0);
}

template <auto kFast, class... Floats>
Compute fast_loop(float (* /*signature*/)(Floats...), bool pair) {
  return pair ? lanewise<on_f16<kFast, 2, lanes::Stored<Floats>...>>().compute
              : lanewise<on_f16<kFast, 1, lanes::Stored<Floats>...>>().compute;
}

template <HalfOperation kOperation, auto kFast = nullptr>
Semantics elementwise(Form& form, int operands, int flops, uint32_t variant = 0) {
  const Type type = form.type();
  form.take("rn");
  const Options options{
      .type = type, .variant = variant, .ftz = form.take("ftz"), .sat = form.take("sat")};
  Semantics semantics = general<on_elements<kOperation>>(
      options, {type}, {type, type_if(operands > 1, type), type_if(operands > 2, type)});
  if constexpr (!std::is_null_pointer_v<decltype(kFast)>) {
    const bool plain =
        element_of(type) == Type::kF16 && variant == 0 && !options.ftz && !options.sat;
    if (plain) semantics.compute = fast_loop<kFast>(kFast, is_pair(type));
  }
  const int elements = is_pair(type) ? 2 : 1;
  semantics.work.flops = flops * elements;
  semantics.work.float_bits = flops != 0 ? 16 : 0;
  semantics.work.multiply_adds = operands == 3 ? elements : 0;
  return semantics;
}

}  // namespace

Semantics half_semantics(Form& form) {
  if (!is_half(form.type()) && form.type() != Type::kF32) return {};
  if (form.is(kMin) || form.is(kMax)) {
    const uint32_t variant = (form.take("NaN") ? kPropagatesNan : 0) |
                             (form.take("xorsign") && form.take("abs") ? kXorSign : 0);
    return form.is(kMax) ? elementwise<choose<true>>(form, 2, 0, variant)
                         : elementwise<choose<false>>(form, 2, 0, variant);
  }
  if (!is_half(form.type())) return {};
  if (form.is(kAdd)) return elementwise<add, fast_add>(form, 2, 1);
  if (form.is(kSub)) return elementwise<subtract, fast_subtract>(form, 2, 1);
  if (form.is(kMul)) return elementwise<multiply, fast_multiply>(form, 2, 1);
  if (form.is(kFma))
    return elementwise<multiply_add, fast_multiply_add>(form, 3, 2,
                                                        form.take("relu") ? kHalfRelu : 0);
  if (form.is(kNeg)) return elementwise<negate>(form, 1, 0);
  if (form.is(kAbs)) return elementwise<absolute>(form, 1, 0);
  return {};
}

}  // namespace grader::isa
