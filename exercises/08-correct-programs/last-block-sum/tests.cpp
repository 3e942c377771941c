#include "testkit/testkit.h"

using namespace grader::testkit;

// Launches share `tickets` and `partial`, as they would in a program. Quarters add exactly in any
// order, so one lost element shows however long the sum.
void sums(int n, int blocks, int launches = 1, float unit = 0.25f) {
  const auto tickets = in_out("tickets", std::vector<unsigned>{0});
  const auto partial = scratch<float>("partial", blocks);
  for (int round = 0; round < launches; ++round) {
    auto in = convert<float>(rng().ints(n, 1, 40));
    for (float& value : in) value *= unit;
    const auto total = output<float>("total", 1);
    launch("sum_all", blocks, 256, input("in", in), partial, tickets, total, n);
    expect_near(total, {std::accumulate(in.begin(), in.end(), 0.0)}, {});
    expect_equal(tickets, {0u});
  }
}

// These round and then cancel, so a sum whose order follows that of the blocks or the warps differs
// from one schedule to the next.
void repeats_its_bits(int blocks) {
  const int n = 256 * blocks;
  const auto tickets = in_out("tickets", std::vector<unsigned>{0});
  const auto partial = scratch<float>("partial", blocks);
  Random fixed(7);
  for (int round = 0; round < 2; ++round) {
    auto in = fixed.floats(n);
    for (int i = 0; i < n; ++i) in[i] *= static_cast<float>(1 + i / 256 * 7 % 61);
    in[n / 2] -= static_cast<float>(std::accumulate(in.begin(), in.end(), 0.0));
    Sum expected;
    for (const float value : in) expected += value;
    const auto total = output<float>("total", 1);
    launch("sum_all", blocks, 256, input("in", in), partial, tickets, total, n);
    expect_sums(total, {expected});
    expect_same_bits(total);
  }
}

TEST_CASE("one block") { sums(200, 1); }
TEST_CASE("three blocks, launched twice") { sums(2000, 3, 2); }
TEST_CASE("the same bits in any order of 240 blocks" * large()) { repeats_its_bits(240); }
TEST_CASE("384 blocks" * scored()) { sums(384 * 256, 384); }
TEST_CASE("16,384 blocks" * benchmark()) { sums(1 << 19, 16384); }
