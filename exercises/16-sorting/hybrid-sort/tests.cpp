#include "testkit/testkit.h"

using namespace grader::testkit;

void sorts(std::vector<int> values) {
  const auto keys = host_in_out("keys", values);
  call("sort_keys", keys, static_cast<int>(values.size()));
  std::sort(values.begin(), values.end());
  expect_equal(keys, values);
  useful_bytes(8.0 * values.size());
}

TEST_CASE("100 keys") { sorts(rng().ints(100, -1000, 1000)); }
TEST_CASE("1,100 keys, with repeats") { sorts(rng().ints(1100, -300, 300)); }
TEST_CASE("8,192 keys" * scored()) { sorts(Random(1).ints(8192, -1000000, 1000000)); }
TEST_CASE("50,000 keys" * benchmark()) { sorts(rng().ints(50000, -1000000, 1000000)); }
