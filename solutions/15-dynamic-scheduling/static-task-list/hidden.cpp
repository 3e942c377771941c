TEST_CASE("a single value") { refines({5}, {{0, 1}}, 0, 2); }
TEST_CASE("a spread equal to the tolerance") { refines({0, 2, 0, 3}, {{0, 2}, {2, 4}}, 2, 2); }
TEST_CASE("down to single values, more workers than tasks") { refines_fully(37, 0, 40); }
TEST_CASE("one worker") { refines_fully(150, 2, 1); }
TEST_CASE("every round of 3,001 values, 7 workers" * large()) { refines_fully(3001, 3, 7); }

// Only its last value makes a task split.
void splits_all(int count, int length) {
  std::vector<float> signal(count * length, -7);
  std::vector<Range> tasks;
  for (int task = 0; task < count; ++task) {
    tasks.push_back({task * length, (task + 1) * length});
    signal[tasks.back().end - 1] = task % 2 == 0 ? -9 : -5;
  }
  refines(signal, tasks, 1, 1);
}

TEST_CASE("one worker splits 70 tasks") { splits_all(70, 2); }
TEST_CASE("one worker splits 1,100 tasks" * large()) { splits_all(1100, 3); }
TEST_CASE("long tasks that are flat until their last value" * large()) { splits_all(2, 5001); }
