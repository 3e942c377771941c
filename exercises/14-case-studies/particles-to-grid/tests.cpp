#include "testkit/testkit.h"

using namespace grader::testkit;

void moves(const std::vector<float>& start, const std::vector<float>& speed, int nodes, int steps,
           float kick, float dt, double speed_scale = 1) {
  const int particles = static_cast<int>(start.size());
  const auto position = host_in_out("position", start), velocity = host_in_out("velocity", speed);
  call("simulate", position, velocity, particles, nodes, steps, kick, dt);

  auto x = convert<double>(start), v = convert<double>(speed);
  for (int step = 0; step < steps; ++step) {
    std::vector<double> mass(nodes), momentum(nodes);
    const auto each_node = [&](int p, auto visit) {
      const int node = static_cast<int>(x[p]);
      visit(node, node + 1 - x[p]);
      visit(node + 1, x[p] - node);
    };
    for (int p = 0; p < particles; ++p) {
      each_node(p, [&](int node, double weight) {
        mass[node] += weight, momentum[node] += weight * v[p];
      });
    }
    for (int p = 0; p < particles; ++p) {
      v[p] = 0;
      each_node(p, [&](int node, double weight) {
        if (mass[node] > 0) v[p] += weight * (momentum[node] / mass[node] + kick);
      });
      x[p] += dt * v[p];
    }
  }
  // Far from 0, a float holds a position, and so a weight, less exactly.
  const Tolerance tolerance{.absolute = 2e-5 + 1e-6 * nodes * steps};
  expect_near(velocity, v, {.absolute = tolerance.absolute * speed_scale});
  expect_near(position, x, tolerance);
  useful_bytes(16.0 * particles * steps);
}

void simulates(int particles, int nodes, int steps) {
  const auto start = rng().floats(particles, 1, nodes - 2), speed = rng().floats(particles);
  moves(start, speed, nodes, steps, -0.05f, 0.125f);
}

TEST_CASE("20 particles, one step") { simulates(20, 12, 1); }
TEST_CASE("700 particles, two steps") { simulates(700, 40, 2); }
TEST_CASE("4,096 particles, three steps" * scored()) { simulates(4096, 32, 3); }
TEST_CASE("1M particles, ten steps" * benchmark()) { simulates(1 << 20, 32, 10); }
