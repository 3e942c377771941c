TEST_CASE("fewer elements than streams") { curves(2); }
TEST_CASE("one element") { curves(1); }

TEST_CASE("7 elements" * large()) { curves(7); }

TEST_CASE("one element more than a power of two" * large()) { curves(16385); }

// Eighths give exact results.
TEST_CASE("263,001 elements, some negative and some zero" * large()) {
  const int n = 263001;
  auto in = convert<float>(rng().ints(n, -40, 40));
  for (float& x : in) x /= 8;
  const auto out = host_output<float>("out", n);
  call("apply_curve", host_input("in", in), out, n);
  auto expected = in;
  for (float& x : expected) x = x * x * (3 - 2 * x);
  expect_equal(out, expected);
}
