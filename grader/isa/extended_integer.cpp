// Integer arithmetic with carries, saturation, 24-bit factors or absolute differences.
#include "isa/families.h"
#include "isa/general.h"

namespace grader::isa {
namespace {

// Options::variant.
constexpr uint32_t kHigh = 1;
constexpr uint32_t kSubtracts = 2;
constexpr uint32_t kReadsCarry = 4;

Outputs sum(Options options, uint64_t a, uint64_t b, uint64_t carry) {
  const int bits = bits_of(options.type);
  if (options.sat) {
    const Int128 term = extend(b, options.type);
    const Int128 total =
        extend(a, options.type) + ((options.variant & kSubtracts) != 0 ? -term : term);
    return wrapped(saturate(total, bits, true));
  }
  // The hardware subtracts by adding the complement, and its flag is that sum's carry.
  if ((options.variant & kSubtracts) != 0) {
    b = ~b;
    if ((options.variant & kReadsCarry) == 0) carry = 1;
  }
  const Int128 total = extend(a, bits, false) + extend(b, bits, false) + carry;
  return {static_cast<uint64_t>(total), static_cast<uint64_t>(total >> bits)};
}

Outputs add(Options options, Inputs in) { return sum(options, in.a, in.b, in.d); }

Outputs multiply_add(Options options, Inputs in) {
  const Uint128 product =
      static_cast<Uint128>(extend(in.a, options.type)) * extend(in.b, options.type);
  const int shift = (options.variant & kHigh) != 0 ? bits_of(options.type) : 0;
  return sum(options, static_cast<uint64_t>(product >> shift), in.c, in.d);
}

Outputs multiply_add_24(Options options, Inputs in) {
  const bool with_sign = is_signed(options.type);
  const Int128 product = extend(in.a, 24, with_sign) * extend(in.b, 24, with_sign);
  const int shift = (options.variant & kHigh) != 0 ? 16 : 0;
  return sum(options, static_cast<uint64_t>(product >> shift), in.c, 0);
}

Outputs add_absolute_difference(Options options, Inputs in) {
  const Int128 difference = extend(in.a, options.type) - extend(in.b, options.type);
  return wrapped((difference < 0 ? -difference : difference) + in.c);
}

}  // namespace

Semantics extended_integer_semantics(Form& form) {
  const Type type = form.type();
  if (!is_integer(type)) return {};
  Options options{.type = type, .sat = type == Type::kS32 && form.take("sat")};
  if (form.is(kSad)) return general<add_absolute_difference>(options, {type}, {type, type, type});

  const bool reads_carry = form.is(kAddc) || form.is(kSubc) || form.is(kMadc);
  const bool writes_carry = form.take("cc");
  const Type carry_in = type_if(reads_carry, Type::kPred);
  const Type carry_out = type_if(writes_carry, Type::kPred);
  const bool subtracts = form.is(kSub) || form.is(kSubc);
  const bool multiplies = form.is(kMad) || form.is(kMadc);
  const bool multiplies_24 = form.is(kMul24) || form.is(kMad24);
  const auto half = multiplies || multiplies_24 ? form.take_one_of({"lo", "hi"}) : std::nullopt;
  options.variant =
      half.value_or(0) | (subtracts ? kSubtracts : 0) | (reads_carry ? kReadsCarry : 0);

  Semantics semantics;
  if (form.is(kAdd) || form.is(kAddc) || subtracts) {
    semantics = general<add>(options, {type, carry_out}, {type, type, Type::kNone, carry_in});
  } else if (multiplies && half) {
    semantics = general<multiply_add>(options, {type, carry_out}, {type, type, type, carry_in});
  } else if (multiplies_24 && half && !writes_carry) {
    semantics =
        general<multiply_add_24>(options, {type}, {type, type, type_if(form.is(kMad24), type)});
  }
  semantics.reads_carry = reads_carry;
  semantics.writes_carry = writes_carry;
  return semantics;
}

}  // namespace grader::isa
