// setp, set and slct.
#include <functional>

#include "isa/families.h"
#include "isa/float_format.h"
#include "isa/general.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

// A comparison is the set of outcomes for which it holds.
constexpr uint32_t kLess = 1;
constexpr uint32_t kEqual = 2;
constexpr uint32_t kGreater = 4;
constexpr uint32_t kUnordered = 8;
constexpr uint32_t kOrdered = kLess | kEqual | kGreater;
constexpr uint32_t kAnyOutcome = kOrdered | kUnordered;
// Above the outcomes in Options::variant: 0 for none, then and, or, xor.
constexpr int kCombinerShift = 4;

std::optional<uint32_t> take_outcomes(Form& form) {
  const auto index = form.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (index) return *index + 1;
  constexpr uint32_t kUnsigned[] = {kLess, kLess | kEqual, kGreater, kGreater | kEqual};
  const auto unsigned_index = form.take_one_of({"lo", "ls", "hi", "hs"});
  if (!unsigned_index) return std::nullopt;
  return kUnsigned[*unsigned_index];
}

// The opposite comparison is the same loop with its mask flipped by the mode.
template <class T>
Semantics simple_comparison(uint32_t outcomes) {
  if constexpr (std::is_floating_point_v<T>) {
    const LaneMask flip = (outcomes & kUnordered) != 0 ? kAllLanes : 0;
    if (flip != 0) outcomes ^= kAnyOutcome;
    if (outcomes == kLess) return lanewise<binary<std::less, T>>(flip);
    if (outcomes == kEqual) return lanewise<binary<std::equal_to, T>>(flip);
    if (outcomes == kGreater) return lanewise<binary<std::greater, T>>(flip);
    if (outcomes == (kLess | kEqual)) return lanewise<binary<std::less_equal, T>>(flip);
    if (outcomes == (kGreater | kEqual)) return lanewise<binary<std::greater_equal, T>>(flip);
  } else {
    const LaneMask flip = std::has_single_bit(outcomes) ? 0 : kAllLanes;
    if (flip != 0) outcomes ^= kOrdered;
    if (outcomes == kLess) return lanewise<binary<std::less, T>>(flip);
    if (outcomes == kEqual) return lanewise<binary<std::equal_to, std::make_unsigned_t<T>>>(flip);
    if (outcomes == kGreater) return lanewise<binary<std::greater, T>>(flip);
  }
  return {};
}

Semantics simple_comparison(Type type, uint32_t outcomes) {
  if (type == Type::kF32) return simple_comparison<float>(outcomes);
  if (type == Type::kF64) return simple_comparison<double>(outcomes);
  return for_integer(type, [&]<class T>(T) { return simple_comparison<T>(outcomes); });
}

template <class T>
uint32_t outcome(T a, T b) {
  return a < b ? kLess : a == b ? kEqual : a > b ? kGreater : kUnordered;
}

bool holds(Options options, uint64_t a, uint64_t b) {
  const Type type = options.source;
  const uint32_t found = is_integer(type)
                             ? outcome(extend(a, type), extend(b, type))
                             : outcome(decode(type, a, options.ftz), decode(type, b, options.ftz));
  return (options.variant & found) != 0;
}

bool combined(Options options, bool result, uint64_t c) {
  const bool other = c != 0;
  const bool answers[] = {result, result && other, result || other, result != other};
  return answers[options.variant >> kCombinerShift];
}

Outputs set_predicates(Options options, Inputs in) {
  const bool first = holds(options, in.a, in.b);
  const bool second = is_pair(options.source) ? holds(options, in.a >> 16, in.b >> 16) : !first;
  return {combined(options, first, in.c), combined(options, second, in.c)};
}

Outputs set_value(Options options, Inputs in) {
  const int bits = is_pair(options.source) ? 16 : bits_of(options.type);
  const uint64_t truth = is_float(options.type) ? encode(options.type, 1) : low_bits(bits);
  uint64_t result = 0;
  for (int shift = 0; shift < bits_of(options.type); shift += bits) {
    if (combined(options, holds(options, in.a >> shift, in.b >> shift), in.c))
      result |= truth << shift;
  }
  return {result};
}

Outputs select_by_sign(Options options, Inputs in) {
  return {holds(options, in.c, 0) ? in.a : in.b};
}

}  // namespace

Semantics compare_semantics(Form& form) {
  const Type type = form.type();
  if (form.is(kSlct)) {
    const Options options{type, form.type(1), kGreater | kEqual, form.take("ftz")};
    return general<select_by_sign>(options, {type}, {type, type, form.type(1)});
  }
  if (!form.is(kSetp) && !form.is(kSet)) return {};
  const std::optional<uint32_t> outcomes = take_outcomes(form);
  if (!outcomes) return {};
  const std::optional<uint32_t> combiner = form.take_one_of({"and", "or", "xor"});
  const Type other = type_if(combiner.has_value(), Type::kPred);
  Options options{.variant = *outcomes | (combiner ? *combiner + 1 : 0) << kCombinerShift,
                  .ftz = form.take("ftz")};
  if (form.is(kSet)) {
    options.type = type;
    options.source = form.type(1);
    return general<set_value>(options, {type}, {form.type(1), form.type(1), other});
  }
  if (form.value_count() == 3 && !options.ftz) {
    if (Semantics simple = simple_comparison(type, *outcomes); simple.compute != nullptr)
      return simple;
  }
  options.source = type;
  return general<set_predicates>(
      options, {Type::kPred, type_if(form.values_in(0) == 2, Type::kPred)}, {type, type, other});
}

}  // namespace grader::isa
