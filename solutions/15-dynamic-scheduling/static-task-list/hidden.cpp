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

TEST_CASE("a small spread far from zero" * large()) {
  refines({1e6f, 1e6f + 0.0625f}, {{0, 2}}, 0.05f, 1);
  refines({-1e6f, -1e6f - 0.0625f}, {{0, 2}}, 0.05f, 1);
}

TEST_CASE("tiny and huge values, of either sign" * large()) {
  for (const float scale : {0x1p-90f, 0x1p120f, -0x1p120f}) {
    refines({scale, 4 * scale, 2 * scale, 3 * scale}, {{0, 2}, {2, 4}}, 2 * std::fabs(scale), 1);
  }
}

TEST_CASE("lengths on either side of a warp or four" * large()) {
  for (const int length : {31, 32, 33, 34, 127, 128, 129, 130}) splits_all(4, length);
}

TEST_CASE("tasks longer than 65,536" * large()) { splits_all(1, 66001); }
