// Integers packed two or four to a register: dot products and the video instructions.
#include <algorithm>

#include "isa/families.h"
#include "isa/general.h"

namespace grader::isa {
namespace {

enum class PackedOperation : uint8_t { kSum, kDifference, kAverage, kDistance, kSmaller, kLarger };

// Options::variant holds these flags, and below them a PackedOperation or, with kCompares, the
// outcomes for which a comparison holds: 1 for less, 2 for equal, 4 for greater. `source` is a's
// element type.
constexpr uint32_t kOperationMask = 7;
constexpr uint32_t kCompares = 8;
constexpr uint32_t kSignedB = 16;
constexpr uint32_t kAccumulates = 32;
constexpr uint32_t kUpperBytes = 64;
constexpr uint32_t kPackedRelu = 128;

Type element_type(int bits, bool with_sign) {
  if (bits == 8) return with_sign ? Type::kS8 : Type::kU8;
  if (bits == 16) return with_sign ? Type::kS16 : Type::kU16;
  return with_sign ? Type::kS32 : Type::kU32;
}

Int128 apply(uint32_t variant, Int128 a, Int128 b) {
  if ((variant & kCompares) != 0) return (variant & (a < b ? 1 : a == b ? 2 : 4)) != 0;
  switch (static_cast<PackedOperation>(variant & kOperationMask)) {
    case PackedOperation::kSum:
      return a + b;
    case PackedOperation::kDifference:
      return a - b;
    case PackedOperation::kAverage:
      return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case PackedOperation::kDistance:
      return a < b ? b - a : a - b;
    case PackedOperation::kSmaller:
      return std::min(a, b);
    case PackedOperation::kLarger:
      return std::max(a, b);
  }
  return 0;
}

Outputs elementwise(Options options, Inputs in) {
  const int bits = bits_of(options.source);
  const bool accumulates = (options.variant & kAccumulates) != 0;
  uint64_t result = accumulates ? in.c : 0;
  for (int shift = 0; shift < 32; shift += bits) {
    Int128 value = apply(options.variant, extend(in.a >> shift, options.source),
                         extend(in.b >> shift, bits, (options.variant & kSignedB) != 0));
    // The GPU lets an unsigned word wrap upwards in spite of .sat.
    const bool wraps = bits == 32 && options.type == Type::kU32 && value > 0;
    if (options.sat && !wraps) value = saturate(value, bits, is_signed(options.type));
    if ((options.variant & kPackedRelu) != 0) value = std::max<Int128>(value, 0);
    const auto low = static_cast<uint64_t>(value);
    result += accumulates ? low : (low & low_bits(bits)) << shift;
  }
  return {result};
}

// Options::variant of vshl and vshr.
constexpr uint32_t kShiftsLeft = 1;
constexpr uint32_t kClampsCount = 2;

Outputs video_shift(Options options, Inputs in) {
  const uint64_t count =
      (options.variant & kClampsCount) != 0 ? std::min<uint64_t>(in.b, 32) : in.b % 32;
  const Int128 value = extend(in.a, options.source);
  return wrapped(((options.variant & kShiftsLeft) != 0 ? value << count : value >> count) + in.c);
}

Outputs dot_product(Options options, Inputs in) {
  const int bits = bits_of(options.source);
  const uint64_t b = (options.variant & kUpperBytes) != 0 ? in.b >> 16 : in.b;
  Int128 total = in.c;
  for (int i = 0; i < 32 / bits; ++i) {
    total += extend(in.a >> (i * bits), options.source) *
             extend(b >> (i * 8), 8, (options.variant & kSignedB) != 0);
  }
  return wrapped(total);
}

// cvt.pack.sat: a and b, saturated, go below what is kept of c.
Outputs saturate_and_pack(Options options, Inputs in) {
  const int bits = bits_of(options.source);
  const auto part = [&](uint64_t value) {
    const Int128 kept = saturate(extend(value, Type::kS32), bits, is_signed(options.source));
    return static_cast<uint64_t>(kept) & low_bits(bits);
  };
  return {(in.c << bits | part(in.a)) << bits | part(in.b)};
}

// As a PackedOperation.
std::optional<uint32_t> operation_named(std::string_view stem) {
  constexpr std::string_view kStems[] = {"add", "sub", "avrg", "absdiff", "min", "max"};
  const auto* found = std::ranges::find(kStems, stem);
  if (found == std::end(kStems)) return std::nullopt;
  return found - std::begin(kStems);
}

Options sources(int bits, Type a, Type b, uint32_t variant) {
  return {.type = Type::kU32,
          .source = element_type(bits, is_signed(a)),
          .variant = variant | (is_signed(b) ? kSignedB : 0)};
}

Semantics shifting(Form& form) {
  const auto clamps = form.take_one_of({"wrap", "clamp"});
  if (!clamps) return {};
  const uint32_t variant = (form.is(kVshl) ? kShiftsLeft : 0) | (*clamps != 0 ? kClampsCount : 0);
  return general<video_shift>({.source = form.type(1), .variant = variant}, {kWord},
                              {kWord, kWord, type_if(form.take("add"), kWord)});
}

Semantics video(Form& form) {
  if (form.is(kVshl) || form.is(kVshr)) return shifting(form);
  std::string_view stem = form.name().substr(1);
  const int bits = stem.ends_with('4') ? 8 : stem.ends_with('2') ? 16 : 32;
  if (bits != 32) stem.remove_suffix(1);
  const bool compares = stem == "set";
  const auto relation = form.take_one_of({"lt", "eq", "le", "gt", "ne", "ge"});
  std::optional<uint32_t> operation = operation_named(stem);
  if (compares && relation) operation = kCompares | (*relation + 1);
  if (!operation) return {};
  const bool accumulates = form.take("add");
  Options options = sources(bits, form.type(compares ? 0 : 1), form.type(compares ? 1 : 2),
                            *operation | (accumulates ? kAccumulates : 0));
  options.type = form.type();
  options.sat = form.take("sat");
  return general<elementwise>(options, {kWord},
                              {kWord, kWord, type_if(bits != 32 || accumulates, kWord)});
}

// add, min and max on u16x2 and s16x2, and min and max with .relu.
Semantics paired(Form& form, uint32_t operation) {
  const auto pair = form.take_one_of({"u16x2", "s16x2"});
  if (!pair && form.type() != Type::kS32) return {};
  const Type sign = pair == 0U ? Type::kU32 : Type::kS32;
  const uint32_t variant = operation | (form.take("relu") ? kPackedRelu : 0);
  return general<elementwise>(sources(pair ? 16 : 32, sign, sign, variant), {kWord},
                              {kWord, kWord});
}

}  // namespace

Semantics packed_integer_semantics(Form& form) {
  if (form.name().starts_with('v')) return video(form);
  if (const auto operation = operation_named(form.name())) return paired(form, *operation);
  if (form.is(kCvt) && form.take("pack") && form.take("sat") && bits_of(form.type()) <= 16) {
    return general<saturate_and_pack>({.source = form.type()}, {kWord},
                                      {kWord, kWord, type_if(bits_of(form.type()) < 16, kWord)});
  }
  if (!form.is(kDp4a) && !form.is(kDp2a)) return {};
  const uint32_t variant = form.take_one_of({"lo", "hi"}) == 1U ? kUpperBytes : 0;
  return general<dot_product>(sources(form.is(kDp4a) ? 8 : 16, form.type(0), form.type(1), variant),
                              {kWord}, {kWord, kWord, kWord});
}

}  // namespace grader::isa
