// PTX's types, and how to read an integer of one from the bits of a register.
#pragma once

#include <cstdint>

#include "isa/semantics.h"

namespace grader::isa {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// The untyped b8 to b64 behave as unsigned.
// clang-format off
enum class Type : uint8_t {
  kNone, kPred,
  kU8, kU16, kU32, kU64, kS8, kS16, kS32, kS64,
  kF32, kF64, kTf32, kF16, kBf16, kE4m3, kE5m2, kF16x2, kBf16x2, kE4m3x2, kE5m2x2,
  kB1, kU4, kS4, kB128,
};
// clang-format on

constexpr bool is_integer(Type type) { return type >= Type::kU8 && type <= Type::kS64; }
constexpr bool is_signed(Type type) {
  return (type >= Type::kS8 && type <= Type::kS64) || type == Type::kS4;
}
constexpr bool is_float(Type type) { return type >= Type::kF32 && type <= Type::kE5m2x2; }
constexpr bool is_pair(Type type) { return type >= Type::kF16x2 && type <= Type::kE5m2x2; }

constexpr Type element_of(Type type) {
  constexpr int kDistance = static_cast<int>(Type::kF16x2) - static_cast<int>(Type::kF16);
  return is_pair(type) ? static_cast<Type>(static_cast<int>(type) - kDistance) : type;
}

// Of f16 or bf16, alone or in a pair.
constexpr bool is_half(Type type) {
  return element_of(type) == Type::kF16 || element_of(type) == Type::kBf16;
}

constexpr int bits_of(Type type) {
  constexpr uint8_t kBits[] = {0,  1,  8, 16, 32, 64, 8,  16, 32, 64, 32, 64, 32,
                               16, 16, 8, 8,  32, 32, 16, 16, 1,  4,  4,  128};
  return kBits[static_cast<int>(type)];
}

constexpr Width width_of(Type type) {
  if (type == Type::kPred) return Width::kPredicate;
  return bits_of(type) == 64 ? Width::k64 : Width::k32;
}

constexpr uint64_t low_bits(int count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

constexpr Int128 extend(uint64_t value, int bits, bool with_sign) {
  value &= low_bits(bits);
  const bool negative = with_sign && bits > 0 && (value >> (bits - 1)) != 0;
  return negative ? Int128{value} - (Int128{1} << bits) : Int128{value};
}

constexpr Int128 extend(uint64_t value, Type type) {
  return extend(value, bits_of(type), is_signed(type));
}

constexpr Int128 saturate(Int128 value, int bits, bool with_sign) {
  const Int128 highest = low_bits(with_sign ? bits - 1 : bits);
  const Int128 lowest = with_sign ? -highest - 1 : 0;
  return value < lowest ? lowest : value > highest ? highest : value;
}

}  // namespace grader::isa
