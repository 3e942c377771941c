// Everyday integer arithmetic.
#include <algorithm>

#include "isa/families.h"
#include "isa/lanewise.h"

namespace grader::isa {
namespace {

// Unsigned and at least as wide as int, so that overflow wraps.
template <class T>
using Wrapping = lanes::Stored<T>;

template <class T, class Unsigned, class Signed>
using BySign = std::conditional_t<std::is_signed_v<T>, Signed, Unsigned>;

template <class T>
using Wide = std::conditional_t<
    sizeof(T) == 2, BySign<T, uint32_t, int32_t>,
    std::conditional_t<sizeof(T) == 4, BySign<T, uint64_t, int64_t>, BySign<T, Uint128, Int128>>>;

template <class T>
T add(T a, T b) {
  return static_cast<T>(Wrapping<T>(a) + Wrapping<T>(b));
}
template <class T>
T subtract(T a, T b) {
  return static_cast<T>(Wrapping<T>(a) - Wrapping<T>(b));
}
template <class T>
T negate(T a) {
  return subtract<T>(0, a);
}
template <class T>
T absolute(T a) {
  return a > 0 ? a : negate(a);
}
template <class T>
T minimum(T a, T b) {
  return std::min(a, b);
}
template <class T>
T maximum(T a, T b) {
  return std::max(a, b);
}

template <class T>
T multiply(T a, T b) {
  return static_cast<T>(Wrapping<T>(a) * Wrapping<T>(b));
}
template <class T>
Wide<T> multiply_wide(T a, T b) {
  return Wide<T>{a} * b;
}
template <class T>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide(a, b) >> (8 * sizeof(T)));
}
template <class T>
T multiply_add(T a, T b, T c) {
  return add(multiply(a, b), c);
}
template <class T>
Wide<T> multiply_add_wide(T a, T b, Wide<T> c) {
  return add(multiply_wide(a, b), c);
}

// Dividing by zero gives all ones on the GPU, for the remainder too.
template <class T>
T divide(T a, T b) {
  const bool negates = std::is_signed_v<T> && b == T(-1);
  const T divisor = b == 0 || negates ? 1 : b;
  T quotient;
  if constexpr (sizeof(T) == 8) {
    quotient = a / divisor;
  } else {
    // Exact, and unlike integer division it has a vector instruction.
    quotient = static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
  }
  return b == 0 ? T(-1) : negates ? negate(quotient) : quotient;
}

template <class T>
T modulo(T a, T b) {
  const T rest = subtract(a, multiply(divide(a, b), b));
  return b == 0 ? T(-1) : rest;
}

Semantics product(Form& form) {
  const Type type = form.type();
  const bool adds = form.is(kMad);
  if (form.take("lo")) {
    return for_wrapping(type, [&]<class T>(T) {
      return adds ? lanewise<multiply_add<T>>() : lanewise<multiply<T>>();
    });
  }
  if (form.take("wide")) {
    return for_integer(type, [&]<class T>(T) {
      if constexpr (sizeof(T) == 8)
        return Semantics{};
      else
        return adds ? lanewise<multiply_add_wide<T>>() : lanewise<multiply_wide<T>>();
    });
  }
  if (adds || !form.take("hi")) return {};
  return for_integer(type, []<class T>(T) { return lanewise<multiply_high<T>>(); });
}

}  // namespace

Semantics integer_semantics(Form& form) {
  const Type type = form.type();
  if (!is_integer(type)) return {};
  if (form.is(kAdd)) return for_wrapping(type, []<class T>(T) { return lanewise<add<T>>(); });
  if (form.is(kSub)) return for_wrapping(type, []<class T>(T) { return lanewise<subtract<T>>(); });
  if (form.is(kMul) || form.is(kMad)) return product(form);
  if (form.is(kNeg)) return for_wrapping(type, []<class T>(T) { return lanewise<negate<T>>(); });
  if (form.is(kMin)) return for_integer(type, []<class T>(T) { return lanewise<minimum<T>>(); });
  if (form.is(kMax)) return for_integer(type, []<class T>(T) { return lanewise<maximum<T>>(); });
  if (form.is(kDiv)) return for_integer(type, []<class T>(T) { return lanewise<divide<T>>(); });
  if (form.is(kRem)) return for_integer(type, []<class T>(T) { return lanewise<modulo<T>>(); });
  if (!form.is(kAbs)) return {};
  return for_integer(type, []<class T>(T) { return lanewise<absolute<std::make_signed_t<T>>>(); });
}

}  // namespace grader::isa
