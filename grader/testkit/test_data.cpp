// The numbers that tests are made of: random inputs, halves and reference products.
#include "isa/float_format.h"
#include "support/random.h"
#include "testkit/testkit.h"

namespace grader::testkit {
namespace {

template <class T, class Draw>
std::vector<T> generate(size_t count, Draw draw) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(draw());
  return values;
}

}  // namespace

Half::Half(double value) : bits(isa::encode(isa::Type::kF16, value)) {}

// A NaN loses its sign, which messages would show.
Half::operator float() const {
  const float value = isa::half_to_float(bits);
  return std::isnan(value) ? std::numeric_limits<float>::quiet_NaN() : value;
}

uint64_t Random::bits() { return state_ = grader::Random(state_).next(); }

int Random::integer(int low, int high) {
  return static_cast<int>(grader::Random(bits()).integer(low, high));
}

double Random::real(double low, double high) { return grader::Random(bits()).real(low, high); }

std::vector<int> Random::ints(size_t count, int low, int high) {
  grader::Random stream(bits());
  return generate<int>(count, [&] { return stream.integer(low, high); });
}

std::vector<float> Random::floats(size_t count, double low, double high) {
  grader::Random stream(bits());
  return generate<float>(count, [&] { return stream.real(low, high); });
}

std::vector<double> Random::doubles(size_t count, double low, double high) {
  grader::Random stream(bits());
  return generate<double>(count, [&] { return stream.real(low, high); });
}

std::vector<int> Random::permutation(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  grader::Random(bits()).shuffle(values);
  return values;
}

// Doubles suffice even for a result in doubles: expect_sums allows twice the error of one sum.
std::vector<Sum> matrix_product(const std::vector<double>& a, const std::vector<double>& b, int m,
                                int n, int k) {
  std::vector<Sum> product;
  product.reserve(static_cast<size_t>(m) * n);
  for (size_t row = 0; row < static_cast<size_t>(m); ++row) {
    std::vector<double> values(n), magnitudes(n);
    for (size_t i = 0; i < static_cast<size_t>(k); ++i) {
      const double left = a.at(row * k + i);
      const double* right = b.data() + i * n;
      for (int col = 0; col < n; ++col) {
        values[col] += left * right[col];
        magnitudes[col] += std::fabs(left * right[col]);
      }
    }
    for (int col = 0; col < n; ++col) product.push_back({values[col], magnitudes[col], k});
  }
  return product;
}

}  // namespace grader::testkit
