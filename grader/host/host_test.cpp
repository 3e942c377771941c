#include <doctest/doctest.h>

#include "host/connection.h"
#include "host/run_findings.h"
#include "host/stream_order.h"

namespace grader::host {
namespace {

Operation using_bytes(uint64_t begin, uint64_t end, bool write) {
  return {"copy", 0, {{begin, end, write, true}}};
}

TEST_CASE("streams race unless an event, a wait or the default stream orders them") {
  Timeline timeline({}, Clock::kReal);
  StreamOrder order(timeline);
  const uint64_t first = order.create_stream(false);
  const uint64_t second = order.create_stream(false);
  CHECK_FALSE(order.issue(first, using_bytes(0, 100, true)));

  SUBCASE("nothing") { CHECK(order.issue(second, using_bytes(99, 200, false))); }
  SUBCASE("other bytes") { CHECK_FALSE(order.issue(second, using_bytes(100, 200, true))); }
  SUBCASE("an event") {
    const uint64_t event = order.create_event(true);
    order.record(event, first);
    order.issue(first, using_bytes(500, 600, true));
    order.make_stream_wait(second, event);
    CHECK_FALSE(order.issue(second, using_bytes(0, 100, false)));
    CHECK(order.issue(second, using_bytes(500, 600, false)));
  }
  SUBCASE("a wait") {
    order.wait_for_stream(first);
    CHECK_FALSE(order.issue(second, using_bytes(0, 100, false)));
  }
  SUBCASE("the default stream") {
    CHECK_FALSE(order.issue(0, using_bytes(0, 100, true)));
    CHECK_FALSE(order.issue(second, using_bytes(0, 100, false)));
    CHECK(order.issue(order.create_stream(true), using_bytes(0, 100, false)));
  }
  SUBCASE("a host function") {
    order.settle(first);
    CHECK_FALSE(order.issue(second, using_bytes(0, 100, false)));
  }
  SUBCASE("a destroyed stream") {
    order.destroy_stream(first);
    CHECK_THROWS_AS(order.require_stream(first), Refusal);
    CHECK(order.issue(second, using_bytes(0, 100, false)));
  }
}

TEST_CASE("a copy overlaps only beside enough work of kernels") {
  Timeline timeline({}, Clock::kReal);
  StreamOrder order(timeline);
  order.issue(order.create_stream(false), {.free_bytes = 64});
  order.issue(order.create_stream(false), {.kernel_work = 10});
  order.issue(0, {.free_bytes = 1000});
  CHECK(order.overlapped_bytes(10) == 64);
  CHECK(order.overlapped_bytes(11) == 0);
  order.reset();
  CHECK(order.overlapped_bytes(10) == 64);
}

TEST_CASE("a buffer is named after its variable") {
  CHECK(allocated_variable("CHECK(cudaMalloc((void **) &d_a, n));") == "d_a");
  CHECK(allocated_variable("cudaMallocManaged(&(m.rows[i]), n);") == "m.rows[i]");
  CHECK(allocated_variable("cudaMalloc(pointer, n);").empty());
  CHECK(allocated_variable("cudaMalloc(&a, n); cudaMalloc(&b, n);").empty());
}

}  // namespace
}  // namespace grader::host
