#include "testkit/testkit.h"

using namespace grader::testkit;

// Checks one pixel in `every`.
void sums(int samples, int pixels, double least_weight = 0.5, int every = 1, double scale = 1) {
  const auto kx = rng().floats(samples, -2, 2), ky = rng().floats(samples, -2, 2);
  const auto weight = rng().floats(samples, least_weight * scale, scale);
  const auto x = rng().floats(pixels, 0, 1), y = rng().floats(pixels, 0, 1);
  const auto re = host_output<float>("re", pixels), im = host_output<float>("im", pixels);
  call("fourier_sum", host_input("kx", kx), host_input("ky", ky), host_input("weight", weight),
       samples, host_input("x", x), host_input("y", y), re, im, pixels);

  auto real = convert<double>(re.read()), imaginary = convert<double>(im.read());
  for (int p = 0; p < pixels; p += every) {
    real[p] = imaginary[p] = 0;
    for (int m = 0; m < samples; ++m) {
      const double phase = 2 * M_PI * (1.0 * kx[m] * x[p] + 1.0 * ky[m] * y[p]);
      real[p] += weight[m] * std::cos(phase);
      imaginary[p] += weight[m] * std::sin(phase);
    }
  }
  Tolerance tolerance;
  for (const float w : weight) tolerance.absolute += 1e-5 * std::fabs(w);
  expect_near(re, real, tolerance);
  expect_near(im, imaginary, tolerance);
  useful_flops(10.0 * samples * pixels);  // The sine and the cosine count as one each.
}

TEST_CASE("40 samples, 300 pixels") { sums(40, 300); }
TEST_CASE("6,144 samples, 64 pixels" * scored()) { sums(6144, 64); }
TEST_CASE("8,192 samples, 256K pixels" * benchmark()) { sums(8192, 1 << 18, 0.5, 509); }
