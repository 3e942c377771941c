#include "testkit/testkit.h"

using namespace grader::testkit;

struct Range {
  int begin, end;
};

// Runs one round, and returns the tasks of the next, longest first.
std::vector<Range> refines(const std::vector<float>& signal, const std::vector<Range>& tasks,
                           float tolerance, int workers) {
  const int count = static_cast<int>(tasks.size());
  const auto next = output<Range>("next", 2 * count);
  const auto next_count = in_out("next_count", std::vector<int>{0});
  launch("refine", workers, 32, input("signal", signal), input("tasks", tasks), count, tolerance,
         next, next_count);

  std::vector<Range> expected;
  for (const Range task : tasks) {
    const auto extremes = std::minmax_element(signal.data() + task.begin, signal.data() + task.end);
    if (*extremes.second - *extremes.first <= tolerance) continue;
    const int middle = (task.begin + task.end) / 2;
    expected.push_back({task.begin, middle});
    expected.push_back({middle, task.end});
  }
  expect_equal(next_count, {static_cast<int>(expected.size())});
  expect_same_elements(next, expected);
  std::stable_sort(expected.begin(), expected.end(),
                   [](Range a, Range b) { return a.end - a.begin > b.end - b.begin; });
  return expected;
}

// Refines a random walk in whole steps, from a single task until none is left.
void refines_fully(int length, float tolerance, int workers) {
  auto signal = convert<float>(rng().ints(length, -1, 1));
  std::partial_sum(signal.begin(), signal.end(), signal.begin());
  std::vector<Range> tasks{{0, length}};
  while (!tasks.empty()) tasks = refines(signal, tasks, tolerance, workers);
}

// Every eighth of the list is half as long as the one before; one task in four is flat.
void refines_uneven_list(int count, int workers) {
  std::vector<float> signal;
  std::vector<Range> tasks;
  for (int task = 0; task < count; ++task) {
    const int begin = static_cast<int>(signal.size()), length = 4096 >> (8 * task / count);
    const auto values = rng().floats(length, 0, (task + task / 8) % 4 == 0 ? 0.5 : 100);
    signal.insert(signal.end(), values.begin(), values.end());
    tasks.push_back({begin, begin + length});
  }
  refines(signal, tasks, 1, workers);
  useful_bytes(4.0 * signal.size());
}

TEST_CASE("two tasks") { refines({1, 1, 1, 9, 4, 4}, {{0, 4}, {4, 6}}, 2, 1); }
TEST_CASE("every round of 301 values, 3 workers") { refines_fully(301, 4, 3); }
TEST_CASE("256 tasks, 8 workers" * scored()) { refines_uneven_list(256, 8); }
TEST_CASE("16,384 tasks, 1,024 workers" * benchmark()) { refines_uneven_list(16384, 1024); }
