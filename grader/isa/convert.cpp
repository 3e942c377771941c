// cvt, between every pair of types.
#include <limits>

#include "isa/families.h"
#include "isa/float_format.h"
#include "isa/general.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

// Options::variant: a Rounding, and above it these.
constexpr uint32_t kRoundingMask = 7;
constexpr uint32_t kToWhole = 8;
constexpr uint32_t kRelu = 16;
constexpr uint32_t kFinite = 32;

Rounding rounding_of(Options options) {
  return static_cast<Rounding>(options.variant & kRoundingMask);
}

template <class T>
T round_to_whole(T x, Rounding rounding) {
  switch (rounding) {
    case Rounding::kTowardZero:
      return std::trunc(x);
    case Rounding::kDown:
      return std::floor(x);
    case Rounding::kUp:
      return std::ceil(x);
    default:
      return std::nearbyint(x);
  }
}

uint64_t float_to_integer(Options options, double x) {
  const int bits = bits_of(options.type);
  if (std::isnan(x))
    return options.source == Type::kF64 || bits == 64 ? uint64_t{1} << (bits - 1) : 0;
  const auto whole = static_cast<Int128>(std::fmin(std::fmax(x, -0x1p65), 0x1p65));
  return static_cast<uint64_t>(saturate(whole, bits, is_signed(options.type)));
}

uint64_t convert_float(Options options, uint64_t bits) {
  const Type type = element_of(options.type);
  double x =
      decode(options.source, bits, options.ftz && options.source == Type::kF32 && !is_half(type));
  if ((options.variant & kToWhole) != 0) x = round_to_whole(x, rounding_of(options));
  if (is_integer(type)) return float_to_integer(options, x);
  if (options.sat) x = clamp_to_unit(x);
  if ((options.variant & kRelu) != 0 && x <= 0) x = 0;
  if (std::isnan(x) && options.source == Type::kF64) return encode_nan(type, x);
  if (std::isnan(x) && options.ftz) x = canonical(NAN);
  if (options.ftz && type == Type::kF32) return encode_flushing(type, x, rounding_of(options));
  return encode(type, x, rounding_of(options), (options.variant & kFinite) != 0);
}

Outputs from_float(Options options, Inputs in) {
  if (!is_pair(options.type)) return {convert_float(options, in.a)};
  const bool unpacks = is_pair(options.source);
  const uint64_t upper = unpacks ? in.a >> (bits_of(options.source) / 2) : in.a;
  return {convert_float(options, upper) << (bits_of(options.type) / 2) |
          convert_float(options, unpacks ? in.a : in.b)};
}

Outputs from_integer(Options options, Inputs in) {
  Int128 value = extend(in.a, options.source);
  if (is_float(options.type)) {
    if (options.sat) value = clamp_to_unit(value);
    return {encode_scaled(options.type, value, 0, rounding_of(options))};
  }
  return wrapped(options.sat ? saturate(value, bits_of(options.type), is_signed(options.type))
                             : value);
}

template <class To, class From>
To cast(From x) {
  return static_cast<To>(x);
}

template <Rounding kRounding>
float whole_float(float x) {
  return canonical(round_to_whole(x, kRounding));
}

template <class To>
To truncate_float(float x) {
  using Limits = std::numeric_limits<To>;
  constexpr auto kLowest = static_cast<float>(Limits::min());
  constexpr auto kTooLarge = static_cast<float>(Limits::max());
  const To inside = static_cast<To>(x > kLowest && x < kTooLarge ? x : 0);
  return x >= kTooLarge ? Limits::max() : x <= kLowest ? Limits::min() : inside;
}

int32_t nearest_integer(float x) { return truncate_float<int32_t>(std::nearbyint(x)); }
float widen_half(uint16_t half) { return canonical(half_to_float(half)); }

uint32_t widen_bfloat(uint16_t bfloat) { return uint32_t{bfloat} << 16; }

// This one the hardware does with integer arithmetic, which shows in its NaNs.
uint32_t nearest_away_tf32(Flags variant, float x) {
  constexpr uint32_t kUnit = 1U << 13;
  const uint32_t bits = (std::bit_cast<uint32_t>(x) + (std::isfinite(x) ? kUnit / 2 : 0)) & -kUnit;
  return (variant.bits & kFinite) != 0 && !std::isfinite(std::bit_cast<float>(bits)) ? bits - kUnit
                                                                                     : bits;
}

// Cutting to a narrower type and extending from one are the same loop.
template <class Narrow>
Semantics resize(Type to, Type from) {
  if (bits_of(from) == 64) return lanewise<cast<Narrow, uint64_t>>();
  return bits_of(to) == 64 ? lanewise<cast<int64_t, Narrow>>() : lanewise<cast<Narrow, uint32_t>>();
}

Semantics resize(Type to, Type from) {
  // Only here does the narrower type not settle all 32 bits of the lane.
  if (to == Type::kU16 && from == Type::kS8) return {};
  const Type narrow = bits_of(to) <= bits_of(from) ? to : from;
  if (narrow == Type::kU8) return resize<uint8_t>(to, from);
  if (narrow == Type::kS8) return resize<int8_t>(to, from);
  return for_integer(narrow, [&]<class T>(T) { return resize<T>(to, from); });
}

Semantics common_from_float(Options options) {
  const Rounding rounding = rounding_of(options);
  const bool truncates = rounding == Rounding::kTowardZero;
  if (options.type == Type::kF64) return lanewise<cast<double, float>>();
  if (options.type == Type::kF16 && options.variant == 0) return lanewise<float_to_half>();
  if (options.type == Type::kU32 && truncates) return lanewise<truncate_float<uint32_t>>();
  if (options.type == Type::kS32 && truncates) return lanewise<truncate_float<int32_t>>();
  if (options.type == Type::kS32 && rounding == Rounding::kNearestEven)
    return lanewise<nearest_integer>();
  if (options.type != Type::kF32 || (options.variant & kToWhole) == 0) return {};
  if (truncates) return lanewise<whole_float<Rounding::kTowardZero>>();
  if (rounding == Rounding::kDown) return lanewise<whole_float<Rounding::kDown>>();
  if (rounding == Rounding::kUp) return lanewise<whole_float<Rounding::kUp>>();
  return lanewise<whole_float<Rounding::kNearestEven>>();
}

// The conversions that have a loop of their own.
Semantics common(Options options) {
  const Type to = options.type;
  const Type from = options.source;
  if (rounding_of(options) == Rounding::kNearestAway)
    return lanewise<nearest_away_tf32>(options.variant);
  if (options.ftz || options.variant >= kRelu) return {};
  if (options.sat) {
    const bool only_clamps = to == Type::kF32 && from == to && options.variant == 0;
    return only_clamps ? lanewise<clamp_to_unit<float>>() : Semantics{};
  }
  if (is_integer(to) && is_integer(from)) return resize(to, from);
  if (to == Type::kF32 && from == Type::kBf16) return lanewise<widen_bfloat>();
  if (to == from && options.variant == 0 && !is_half(to)) {
    return to == Type::kF64 ? resize(Type::kU64, Type::kU64) : resize(Type::kU32, Type::kU32);
  }
  if (from == Type::kF32) return common_from_float(options);
  if (options.variant != 0) return {};
  if (to == Type::kF32 && from == Type::kF64) return lanewise<cast<float, double>>();
  if (to == Type::kF32 && from == Type::kF16) return lanewise<widen_half>();
  if (to == Type::kF32)
    return for_integer(from, []<class T>(T) { return lanewise<cast<float, T>>(); });
  if (to == Type::kF64)
    return for_integer(from, []<class T>(T) { return lanewise<cast<double, T>>(); });
  return {};
}

uint32_t take_variant(Form& form) {
  uint32_t variant = (form.take("relu") ? kRelu : 0) | (form.take("satfinite") ? kFinite : 0);
  if (const auto whole = form.take_one_of({"rni", "rzi", "rmi", "rpi"}))
    return variant | kToWhole | *whole;
  return variant | form.take_one_of({"rn", "rz", "rm", "rp", "rna"}).value_or(0);
}

}  // namespace

Semantics convert_semantics(Form& form) {
  if (!form.is(kCvt)) return {};
  const Type to = form.type(0);
  const Type from = form.type(1);
  if ((!is_integer(to) && !is_float(to)) || (!is_integer(from) && !is_float(from))) return {};
  const Options options{to, from, take_variant(form), form.take("ftz"), form.take("sat")};
  if (Semantics semantics = common(options); semantics.compute != nullptr) {
    semantics.signed_result = is_signed(to);
    return semantics;
  }
  if (is_integer(from)) return general<from_integer>(options, {to}, {from});
  return general<from_float>(options, {to}, {from, type_if(is_pair(to) && !is_pair(from), from)});
}

}  // namespace grader::isa
