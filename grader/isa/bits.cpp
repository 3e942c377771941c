// Logic, shifts, bit fields and byte permutations.
#include <algorithm>
#include <functional>

#include "isa/families.h"
#include "isa/general.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

constexpr uint32_t kNotFound = ~uint32_t{0};

template <class T>
constexpr uint32_t kBits = 8 * sizeof(T);

template <class T>
T bit_not(T a) {
  return static_cast<T>(~a);
}

template <class T>
T shift_left(T a, uint32_t amount) {
  const lanes::Stored<T> count = amount;
  return static_cast<T>((lanes::Stored<T>(a) << (count % kBits<T>)) &
                        -lanes::Stored<T>{count < kBits<T>});
}

template <class T>
T shift_right(T a, uint32_t amount) {
  const auto shifted = static_cast<T>(a >> std::min(amount, kBits<T> - 1));
  return std::is_signed_v<T> || amount < kBits<T> ? shifted : 0;
}

template <class T>
uint32_t count_ones(T a) {
  return std::popcount(a);
}
template <class T>
uint32_t count_leading_zeros(T a) {
  return std::countl_zero(a);
}

template <bool kLeft, bool kClamps>
uint32_t funnel_shift(uint32_t low, uint32_t high, uint32_t amount) {
  const uint32_t count = kClamps ? std::min(amount, 32U) : amount % 32;
  const uint64_t both = uint64_t{high} << 32 | low;
  return static_cast<uint32_t>(both >> (kLeft ? 32 - count : count));
}

uint32_t lookup_logic(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; ++row) {
    result |= -(table >> row & 1) & (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

uint32_t permute(uint32_t a, uint32_t b, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i) {
    const uint32_t selector = selectors >> (4 * i);
    const uint32_t byte = (selector & 4 ? b : a) >> (8 * (selector & 3)) & 0xff;
    result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (8 * i);
  }
  return result;
}

Outputs permute_by_mode(Options options, Inputs in) {
  static constexpr uint16_t kSelectors[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  return {permute(in.a, in.b, kSelectors[options.variant][in.c & 3])};
}

Outputs reverse(Options options, Inputs in) {
  uint64_t bits = __builtin_bswap64(in.a);
  bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return {bits >> (64 - bits_of(options.type))};
}

Outputs find_leading_bit(Options options, Inputs in) {
  const Int128 value = extend(in.a, options.source);
  const auto digits = static_cast<uint64_t>(value < 0 ? ~value : value);
  if (digits == 0) return {kNotFound};
  const uint64_t position = std::bit_width(digits) - 1;
  return {options.variant != 0 ? bits_of(options.source) - 1 - position : position};
}

Outputs find_nth_set(Options /*options*/, Inputs in) {
  const auto offset = static_cast<int64_t>(extend(in.c, Type::kS32));
  if (offset == 0) return {in.b < 32 && (in.a >> in.b & 1) != 0 ? in.b : kNotFound};
  int64_t wanted = std::abs(offset);
  const int direction = offset > 0 ? 1 : -1;
  for (uint64_t position = in.b; position < 32; position += direction) {
    if ((in.a >> position & 1) != 0 && --wanted == 0) return {position};
  }
  return {kNotFound};
}

// A field's position or length.
template <class T>
uint32_t field_operand(uint32_t value) {
  return std::min(sizeof(T) == 4 ? value & 0xff : value, kBits<T>);
}

template <class T>
T extract_field(T a, uint32_t position, uint32_t length) {
  const uint32_t spare = kBits<T> - field_operand<T>(length);
  return shift_right(shift_left(shift_right(a, field_operand<T>(position)), spare), spare);
}

template <class T>
T insert_field(T field, T into, uint32_t position, uint32_t length) {
  const T mask =
      shift_left<T>(~shift_left(~T{0}, field_operand<T>(length)), field_operand<T>(position));
  return (into & ~mask) | (shift_left(field, field_operand<T>(position)) & mask);
}

// The variant is 1 for .clamp and 0 for .wrap.
int bit_count(Options options, uint64_t value) {
  return static_cast<int>(options.variant != 0 ? std::min<uint64_t>(value, 32) : value % 32);
}

Outputs make_mask(Options options, Inputs in) {
  return {low_bits(bit_count(options, in.b)) << bit_count(options, in.a)};
}

Outputs extend_field(Options options, Inputs in) {
  return wrapped(extend(in.a, bit_count(options, in.b), is_signed(options.type)));
}

Outputs logical_not(Options options, Inputs in) { return {extend(in.a, options.type) == 0}; }

Semantics funnel(Form& form) {
  const bool clamps = form.take_one_of({"wrap", "clamp"}) == 1U;
  if (form.take("l"))
    return clamps ? lanewise<funnel_shift<true, true>>() : lanewise<funnel_shift<true, false>>();
  if (!form.take("r")) return {};
  return clamps ? lanewise<funnel_shift<false, true>>() : lanewise<funnel_shift<false, false>>();
}

Semantics field_semantics(Form& form) {
  const Type type = form.type();
  if (form.is(kBfe)) {
    return for_integer(type, []<class T>(T) {
      if constexpr (sizeof(T) < 4)
        return Semantics{};
      else
        return lanewise<extract_field<T>>();
    });
  }
  if (form.is(kBfi)) {
    return type == Type::kU64 ? lanewise<insert_field<uint64_t>>()
                              : lanewise<insert_field<uint32_t>>();
  }
  if (form.is(kBrev)) return general<reverse>({type}, {type}, {type});
  if (form.is(kFns)) return general<find_nth_set>({}, {kWord}, {kWord, kWord, kWord});
  if (form.is(kBfind)) {
    return general<find_leading_bit>({.source = type, .variant = form.take("shiftamt")}, {kWord},
                                     {type});
  }
  const Options limited{.type = type, .variant = form.take_one_of({"wrap", "clamp"}).value_or(0)};
  if (form.is(kBmsk)) return general<make_mask>(limited, {kWord}, {kWord, kWord});
  if (form.is(kSzext)) return general<extend_field>(limited, {kWord}, {kWord, kWord});
  return {};
}

}  // namespace

Semantics bit_semantics(Form& form) {
  const Type type = form.type();
  if (!is_integer(type)) return {};
  const bool wide = bits_of(type) == 64;
  if (form.is(kAnd))
    return for_wrapping(type, []<class T>(T) { return lanewise<binary<std::bit_and, T>>(); });
  if (form.is(kOr))
    return for_wrapping(type, []<class T>(T) { return lanewise<binary<std::bit_or, T>>(); });
  if (form.is(kXor))
    return for_wrapping(type, []<class T>(T) { return lanewise<binary<std::bit_xor, T>>(); });
  if (form.is(kNot)) return for_wrapping(type, []<class T>(T) { return lanewise<bit_not<T>>(); });
  if (form.is(kShl))
    return for_wrapping(type, []<class T>(T) { return lanewise<shift_left<T>>(); });
  if (form.is(kShr))
    return for_integer(type, []<class T>(T) { return lanewise<shift_right<T>>(); });
  if (form.is(kShf)) return funnel(form);
  if (form.is(kLop3)) return lanewise<lookup_logic>();
  if (form.is(kCnot)) return general<logical_not>({type}, {type}, {type});
  if (form.is(kPopc))
    return wide ? lanewise<count_ones<uint64_t>>() : lanewise<count_ones<uint32_t>>();
  if (form.is(kClz)) {
    return wide ? lanewise<count_leading_zeros<uint64_t>>()
                : lanewise<count_leading_zeros<uint32_t>>();
  }
  if (form.is(kPrmt)) {
    const auto mode = form.take_one_of({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    return mode ? general<permute_by_mode>({.variant = *mode}, {type}, {type, type, type})
                : lanewise<permute>();
  }
  return field_semantics(form);
}

}  // namespace grader::isa
