// The .approx and .full instructions, in the steps that the assembler expands them to. Without
// .ftz, it scales operands into the range that the special function unit handles.
#include "isa/families.h"
#include "isa/float_format.h"
#include "isa/general.h"
#include "isa/lanewise.h"
#include "isa/special_function_unit.h"

namespace grader::isa {
namespace {

constexpr float kTurnsPerRadian = 0.15915494F;

bool needs_scaling(Flags ftz, float x) { return ftz.bits == 0 && std::abs(x) < FLT_MIN; }

float divisor_scale(Flags ftz, float x) {
  return needs_scaling(ftz, x) ? 0x1p24F : std::abs(x) > 0x1p126F ? 0.25F : 1;
}

float product(Flags ftz, float a, float b) {
  if (ftz.bits == 0) return canonical(a * b);
  const double exact = double{flushed(a)} * flushed(b);
  if (std::abs(exact) >= FLT_MIN) return a * b;
  return lanes::from_bits<float>(encode_flushing(Type::kF32, exact));
}

float scaled_quotient(Flags ftz, float a, float b, float scale) {
  return product(ftz, product(ftz, a, scale), sfu::reciprocal(b * scale));
}

float divide_full(Flags ftz, float a, float b) {
  return scaled_quotient(ftz, a, b, divisor_scale(ftz, b));
}
float divide(Flags ftz, float a, float b) {
  return scaled_quotient(ftz, a, b, needs_scaling(ftz, b) ? 0x1p24F : 1);
}
float reciprocal(Flags ftz, float x) {
  return ftz.bits != 0 ? sfu::reciprocal(x) : divide_full(ftz, 1, x);
}

float square_root(Flags ftz, float x) {
  return needs_scaling(ftz, x) ? canonical(sfu::square_root(x * 0x1p24F) * 0x1p-12F)
                               : sfu::square_root(x);
}

float reciprocal_square_root(Flags ftz, float x) {
  return needs_scaling(ftz, x) ? canonical(sfu::reciprocal_square_root(x * 0x1p24F) * 0x1p12F)
                               : sfu::reciprocal_square_root(x);
}

float logarithm(Flags ftz, float x) {
  return needs_scaling(ftz, x) ? canonical(sfu::log2(x * 0x1p24F) - 24) : sfu::log2(x);
}

float exponential(Flags ftz, float x) {
  if (ftz.bits != 0 || !(x < -126)) return sfu::exp2(x);
  const float root = sfu::exp2(x / 2);
  return root * root;
}

float turns(float radians) {
  const uint64_t bits =
      encode(Type::kF32, double{radians} * kTurnsPerRadian, Rounding::kTowardZero);
  return std::bit_cast<float>(static_cast<uint32_t>(bits));
}

float sine(float x) { return sfu::sin(turns(x)); }
float cosine(float x) { return sfu::cos(turns(x)); }

// With .ftz, double precision gives only a first guess, from and to the upper word.
template <bool kRoot>
double first_guess(double x) {
  constexpr uint64_t kUpperWord = ~low_bits(32);
  const double operand = decode(Type::kF64, std::bit_cast<uint64_t>(x) & kUpperWord, true);
  double guess = 1 / (kRoot ? std::sqrt(operand) : operand);
  if (std::isfinite(guess) && guess != 0) {
    const int even_exponent = std::ilogb(operand) & ~1;
    const auto reduced = static_cast<float>(std::ldexp(operand, -even_exponent));
    guess = kRoot ? std::ldexp(double{sfu::reciprocal_square_root(reduced)}, -even_exponent / 2)
                  : std::ldexp(double{sfu::reciprocal(reduced)}, -even_exponent);
  }
  const uint64_t bits = std::isnan(guess) ? low_bits(63) : std::bit_cast<uint64_t>(guess);
  return decode(Type::kF64, bits & kUpperWord, true);
}

// One step of a third-order iteration from that guess.
double reciprocal_square_root_64(double x) {
  if (!(x > 0) || std::isinf(x)) return passing_nan(1 / std::sqrt(x), x);
  const double scale = x < DBL_MIN ? 0x1p27 : 1;
  const double scaled = x * scale * scale;
  const double guess = first_guess<true>(scaled);
  const double error = std::fma(-scaled, guess * guess, 1);
  return scale * std::fma(std::fma(error, 0.375, 0.5), guess * error, guess);
}

template <float (*kFunction)(float)>
Outputs on_halves(Options options, Inputs in) {
  const Type element = element_of(options.type);
  uint64_t result = 0;
  for (int shift = 0; shift < bits_of(options.type); shift += 16) {
    const float value = kFunction(static_cast<float>(decode(element, in.a >> shift)));
    const bool overflows = element == Type::kF16 && value >= 0x1p16F;
    const uint64_t bits = encode(element, value, overflows ? Rounding::kUp : Rounding::kTowardZero);
    result |= (options.ftz ? flush_subnormal(element, bits) : bits) << shift;
  }
  return {result};
}

Semantics single(const Form& form, uint32_t ftz) {
  if (form.is(kEx2)) return lanewise<exponential>(ftz);
  if (form.is(kLg2)) return lanewise<logarithm>(ftz);
  if (form.is(kRcp)) return lanewise<reciprocal>(ftz);
  if (form.is(kDiv)) return lanewise<divide>(ftz);
  if (form.is(kSqrt)) return lanewise<square_root>(ftz);
  if (form.is(kRsqrt)) return lanewise<reciprocal_square_root>(ftz);
  if (form.is(kSin)) return lanewise<sine>();
  if (form.is(kCos)) return lanewise<cosine>();
  return form.is(kTanh) ? lanewise<sfu::tanh>() : Semantics{};
}

Semantics approximation(Form& form) {
  const Type type = form.type();
  const bool ftz = form.take("ftz");
  if (form.is(kDiv) && type == Type::kF32 && form.take("full")) return lanewise<divide_full>(ftz);
  if (!form.take("approx")) return {};
  if (type == Type::kF32) return single(form, ftz);
  if (type == Type::kF64 && form.is(kRcp)) return lanewise<first_guess<false>>();
  if (type == Type::kF64 && form.is(kRsqrt))
    return ftz ? lanewise<first_guess<true>>() : lanewise<reciprocal_square_root_64>();
  if (!is_half(type)) return {};
  const Options options{.type = type, .ftz = ftz};
  if (form.is(kEx2)) return general<on_halves<sfu::exp2>>(options, {type}, {type});
  return form.is(kTanh) ? general<on_halves<sfu::tanh>>(options, {type}, {type}) : Semantics{};
}

}  // namespace

Semantics approximate_semantics(Form& form) {
  Semantics semantics = approximation(form);
  semantics.work.flops = is_pair(form.type()) ? 2 : 1;
  semantics.work.float_bits = bits_of(element_of(form.type()));
  semantics.work.special_function = true;
  return semantics;
}

}  // namespace grader::isa
