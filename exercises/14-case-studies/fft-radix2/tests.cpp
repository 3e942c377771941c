#include "testkit/testkit.h"

using namespace grader::testkit;

// Real and imaginary parts alternate. The expected values come straight from the definition, for
// one signal in `every`.
void transforms(const std::vector<float>& in, int log_n, int every = 1) {
  const int n = 1 << log_n, signals = static_cast<int>(in.size()) / (2 * n);
  const auto out = output<float>("out", in.size()).columns(2);
  launch("fft", signals, n / 2, input("in", in), out, log_n);

  auto expected = convert<double>(out.read());
  std::vector<double> cosines(n), sines(n), bounds(in.size());
  for (int j = 0; j < n; ++j) {
    const double angle = -2 * std::acos(-1.0) * j / n;
    cosines[j] = std::cos(angle);
    sines[j] = std::sin(angle);
  }
  const double *cosine = cosines.data(), *sine = sines.data();
  for (int first = 0; first < 2 * n * signals; first += 2 * n * every) {
    const float* x = &in[first];
    double magnitudes = 0;
    for (int j = 0; j < 2 * n; j += 2) magnitudes += std::hypot(x[j], x[j + 1]);
    std::fill_n(&bounds[first], 2 * n, 1e-5 * magnitudes);
    for (int k = 0; k < n; ++k) {
      double re = 0, im = 0;
      for (int j = 0, turn = 0; j < 2 * n; j += 2, turn = (turn + k) & (n - 1)) {
        re += x[j] * cosine[turn] - x[j + 1] * sine[turn];
        im += x[j] * sine[turn] + x[j + 1] * cosine[turn];
      }
      expected[first + 2 * k] = re;
      expected[first + 2 * k + 1] = im;
    }
  }
  expect_within(out, expected, bounds);
  useful_flops(5.0 * signals * n * log_n);
  useful_bytes(16.0 * signals * n);
}

void transforms_noise(int signals, int log_n) {
  transforms(rng().floats(2 * signals << log_n), log_n);
}

TEST_CASE("1, 2, 3, 4") { transforms({1, 0, 2, 0, 3, 0, 4, 0}, 2); }
TEST_CASE("2 signals of 128 points") { transforms_noise(2, 7); }
TEST_CASE("4 signals of 512 points" * scored()) { transforms_noise(4, 9); }
TEST_CASE("8,192 signals of 1,024 points" * benchmark()) {
  transforms(rng().floats(2 * 8192 * 1024), 10, 257);
}
