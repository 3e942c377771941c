// Single and double precision, exactly as IEEE 754 rounds them.
#include <cfenv>

#include "isa/families.h"
#include "isa/float_format.h"
#include "isa/general.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

// Flags: a Rounding, and above it these.
constexpr uint32_t kDirectionMask = 3;
constexpr uint32_t kFtz = 4;
constexpr uint32_t kSat = 8;

constexpr auto kPlus = [](auto a, auto b) { return a + b; };
constexpr auto kMinus = [](auto a, auto b) { return a - b; };
constexpr auto kTimes = [](auto a, auto b) { return a * b; };
constexpr auto kMultiplyAdd = [](auto a, auto b, auto c) { return std::fma(a, b, c); };
constexpr auto kDivide = [](auto a, auto b) { return a / b; };
constexpr auto kReciprocal = [](auto a) { return 1 / a; };
constexpr auto kSquareRoot = [](auto a) { return std::sqrt(a); };
constexpr auto kNegate = [](auto a) { return -a; };
constexpr auto kAbsolute = [](auto a) { return std::abs(a); };
constexpr auto kMinimum = [](auto a, auto b) { return extremum<false>(a, b); };
constexpr auto kMaximum = [](auto a, auto b) { return extremum<true>(a, b); };

template <const auto& kOperation, class T, class... Rest>
T plain(T first, Rest... rest) {
  const T result = kOperation(first, rest...);
  if constexpr (std::is_same_v<T, float>) {
    return canonical(result);
  } else if constexpr (sizeof...(rest) == 2) {
    return [&](double b, double c) { return passing_nan(result, first, c, b); }(rest...);
  } else if constexpr (std::is_same_v<decltype(kOperation), decltype(kDivide)&>) {
    return passing_nan(result, rest..., first);
  } else {
    return passing_nan(result, first, rest...);
  }
}

template <const auto& kOperation, class... Floats>
float modified(Flags flags, Floats... operands) {
  const float smallest = (flags.bits & kFtz) != 0 ? FLT_MIN : 0;
  const auto flush = [=](float x) { return std::abs(x) < smallest ? std::copysign(0.0F, x) : x; };
  const float unflushed = kOperation(flush(operands)...);
  // Scaled up, so that it is rounded to full precision however small it is.
  const auto scaled = static_cast<float>(kOperation(double{flush(operands)}...) * 0x1p32);
  const float result =
      std::abs(scaled) < smallest * 0x1p32F ? std::copysign(0.0F, unflushed) : unflushed;
  return (flags.bits & kSat) != 0 ? clamp_to_unit(result) : canonical(result);
}

template <auto kScalar>
void in_rounding_mode(const RegisterFiles& files, const Slot* slots, uint32_t flags) {
  constexpr int kHostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  // Hidden from the optimiser, which could otherwise move arithmetic across the change of mode.
  const volatile Compute compute = lanes::LoopOf<kScalar>::fastest();
  std::fesetround(kHostModes[flags & kDirectionMask]);
  compute(files, slots, flags);
  std::fesetround(FE_TONEAREST);
}

template <auto kScalar>
Semantics rounded(uint32_t flags) {
  Semantics semantics = lanewise<kScalar>(flags);
  if ((flags & kDirectionMask) != 0) semantics.compute = in_rounding_mode<kScalar>;
  return semantics;
}

template <class T, size_t>
using Repeated = T;

template <const auto& kOperation, size_t... kOperand>
Semantics arithmetic(Form& form, std::index_sequence<kOperand...> /*operands*/) {
  uint32_t flags = form.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0);  // A Rounding.
  if (form.type() == Type::kF64)
    return rounded<plain<kOperation, Repeated<double, kOperand>...>>(flags);
  flags |= (form.take("ftz") ? kFtz : 0) | (form.take("sat") ? kSat : 0);
  return flags <= kDirectionMask
             ? rounded<plain<kOperation, Repeated<float, kOperand>...>>(flags)
             : rounded<modified<kOperation, Repeated<float, kOperand>...>>(flags);
}

template <const auto& kOperation, size_t kOperands>
Semantics arithmetic(Form& form, Work work = {}) {
  Semantics semantics = arithmetic<kOperation>(form, std::make_index_sequence<kOperands>());
  semantics.work = work;
  if (work.flops != 0) semantics.work.float_bits = bits_of(form.type());
  return semantics;
}

template <class T>
T copy_sign(T sign, T magnitude) {
  return std::copysign(magnitude, sign);
}

// The variant indexes finite, infinite, number, notanumber, normal, subnormal.
Outputs test_property(Options options, Inputs in) {
  const double x = decode(options.source, in.a);
  const bool subnormal = flush_subnormal(options.source, in.a) != in.a;
  const bool answers[] = {std::isfinite(x),
                          std::isinf(x),
                          !std::isnan(x),
                          std::isnan(x),
                          std::isfinite(x) && !subnormal,
                          subnormal};
  return {answers[options.variant]};
}

}  // namespace

Semantics float_semantics(Form& form) {
  const Type type = form.type();
  if (type != Type::kF32 && type != Type::kF64) return {};
  constexpr Work kOne{.flops = 1};
  constexpr Work kSpecial{.flops = 1, .special_function = true, .is_routine = true};
  if (form.is(kFma) || form.is(kMad))
    return arithmetic<kMultiplyAdd, 3>(form, {.flops = 2, .multiply_adds = 1});
  if (form.is(kAdd)) return arithmetic<kPlus, 2>(form, kOne);
  if (form.is(kSub)) return arithmetic<kMinus, 2>(form, kOne);
  if (form.is(kMul)) return arithmetic<kTimes, 2>(form, kOne);
  if (form.is(kDiv)) return arithmetic<kDivide, 2>(form, kSpecial);
  if (form.is(kRcp)) return arithmetic<kReciprocal, 1>(form, kSpecial);
  if (form.is(kSqrt)) return arithmetic<kSquareRoot, 1>(form, kSpecial);
  if (form.is(kNeg)) return arithmetic<kNegate, 1>(form);
  if (form.is(kAbs)) return arithmetic<kAbsolute, 1>(form);
  if (form.is(kMin)) return arithmetic<kMinimum, 2>(form);
  if (form.is(kMax)) return arithmetic<kMaximum, 2>(form);
  if (form.is(kCopysign))
    return type == Type::kF32 ? lanewise<copy_sign<float>>() : lanewise<copy_sign<double>>();
  if (!form.is(kTestp)) return {};
  const auto property =
      form.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!property) return {};
  return general<test_property>({.source = type, .variant = *property}, {Type::kPred}, {type});
}

}  // namespace grader::isa
