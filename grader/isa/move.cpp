// mov, with packing and unpacking; selp; and logic on predicates.
#include <functional>

#include "isa/families.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

template <class T>
T copy(T a) {
  return a;
}

template <class T, class... Elements>
std::array<T, sizeof...(Elements)> copy_vector(Elements... elements) {
  return {elements...};
}

template <class T>
T select(T a, T b, bool first) {
  return first ? a : b;
}

template <class Whole, class... Parts>
Whole pack(Parts... parts) {
  Whole whole = 0;
  int shift = 0;
  ((whole |= Whole{parts} << shift, shift += 8 * sizeof(Parts)), ...);
  return whole;
}

template <class Whole, class Part>
std::array<Part, sizeof(Whole) / sizeof(Part)> unpack(Whole whole) {
  return std::bit_cast<std::array<Part, sizeof(Whole) / sizeof(Part)>>(whole);
}

template <class Operation>
void combine_masks(const RegisterFiles& files, const Slot* slots, uint32_t /*mode*/) {
  *files.at<LaneMask>(slots[0]) =
      Operation()(*files.at<LaneMask>(slots[1]), *files.at<LaneMask>(slots[2]));
}

void flip_mask(const RegisterFiles& files, const Slot* slots, uint32_t flipped) {
  *files.at<LaneMask>(slots[0]) = *files.at<LaneMask>(slots[1]) ^ flipped;
}

Semantics predicate_logic(const Form& form) {
  const auto of = [](Compute compute, size_t inputs, uint32_t mode = 0) {
    return Semantics{compute, mode, {Width::kPredicate}, std::vector(inputs, Width::kPredicate)};
  };
  if (form.is(kMov)) return of(flip_mask, 1);
  if (form.is(kNot)) return of(flip_mask, 1, kAllLanes);
  if (form.is(kAnd)) return of(combine_masks<std::bit_and<>>, 2);
  if (form.is(kOr)) return of(combine_masks<std::bit_or<>>, 2);
  if (form.is(kXor)) return of(combine_masks<std::bit_xor<>>, 2);
  return {};
}

template <class Whole, class Part, class... Others>
Semantics repack(const Form& form) {
  return form.values_in(0) > 1 ? lanewise<unpack<Whole, Part>>()
                               : lanewise<pack<Whole, Part, Others...>>();
}

Semantics repack(const Form& form) {
  const int bits = bits_of(form.type());
  const size_t parts = form.value_count() - 1;
  if (bits == 64 && parts == 2) return repack<uint64_t, uint32_t, uint32_t>(form);
  if (bits == 64 && parts == 4)
    return repack<uint64_t, uint16_t, uint16_t, uint16_t, uint16_t>(form);
  if (bits == 32 && parts == 2) return repack<uint32_t, uint16_t, uint16_t>(form);
  if (bits == 32 && parts == 4) return repack<uint32_t, uint8_t, uint8_t, uint8_t, uint8_t>(form);
  if (bits == 16 && parts == 2) return repack<uint16_t, uint8_t, uint8_t>(form);
  return {};
}

template <class T>
Semantics move_vector(Form& form) {
  if (form.take("v2")) return lanewise<copy_vector<T, T, T>>();
  return form.take("v4") ? lanewise<copy_vector<T, T, T, T, T>>() : Semantics{};
}

// Copying a float is copying an unsigned integer of its size.
Type as_integer(Type type) {
  if (!is_float(type)) return type;
  return bits_of(type) == 64 ? Type::kU64 : bits_of(type) == 32 ? Type::kU32 : Type::kU16;
}

}  // namespace

Semantics move_semantics(Form& form) {
  const Type type = as_integer(form.type());
  if (type == Type::kPred) return predicate_logic(form);
  if (form.is(kSelp)) return for_wrapping(type, []<class T>(T) { return lanewise<select<T>>(); });
  if (!form.is(kMov)) return {};
  if (type == Type::kB128) return lanewise<copy_vector<uint64_t, uint64_t, uint64_t>>();
  if (form.values_in(0) > 1 && form.values_in(1) > 1) {
    return bits_of(type) == 64 ? move_vector<uint64_t>(form) : move_vector<uint32_t>(form);
  }
  if (form.value_count() > 2) return repack(form);
  return for_wrapping(type, []<class T>(T) { return lanewise<copy<T>>(); });
}

}  // namespace grader::isa
