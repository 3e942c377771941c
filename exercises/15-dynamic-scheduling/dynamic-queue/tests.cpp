#include "testkit/testkit.h"

using namespace grader::testkit;

constexpr int kPage = 64;

// The pages form one shuffled chain, and a task of length k starts k pages before its end.
void sums_chains(const std::vector<int>& lengths, int workers) {
  const int tasks = static_cast<int>(lengths.size());
  const int page_count = *std::max_element(lengths.begin(), lengths.end()) + 1;
  const auto from_end = rng().permutation(page_count);
  const auto pages = rng().ints(page_count * kPage, -1000, 1000);

  std::vector<int> next_page(page_count), sums((page_count + 1) * kPage);
  for (int k = 0; k < page_count; ++k) {
    next_page[from_end[k]] = k == 0 ? -1 : from_end[k - 1];
    for (int t = 0; t < kPage; ++t)
      sums[(k + 1) * kPage + t] = sums[k * kPage + t] + pages[from_end[k] * kPage + t];
  }
  std::vector<int> first_page, expected;
  for (const int length : lengths) {
    first_page.push_back(length == 0 ? -1 : from_end[length - 1]);
    expected.insert(expected.end(), &sums[length * kPage], &sums[length * kPage] + kPage);
  }

  const auto out = output<int>("out", expected.size()).columns(kPage);
  launch("sum_chains", workers, kPage, input("first_page", first_page), tasks,
         input("next_page", next_page), input("pages", pages), out,
         in_out("taken", std::vector<int>{0}));
  expect_equal(out, expected);
  useful_flops(kPage * std::accumulate(lengths.begin(), lengths.end(), 0.0));
}

TEST_CASE("6 tasks, 2 workers") { sums_chains({9, 1, 8, 1, 1, 1}, 2); }
TEST_CASE("151 tasks, 3 workers") { sums_chains(rng().ints(151, 0, 4), 3); }
TEST_CASE("2,048 tasks, 8 workers" * scored()) {
  auto lengths = Random(15).ints(2048, 1, 2);
  for (int task = 0; task < 512; task += 64) lengths[task] = 1000 + task / 8;
  sums_chains(lengths, 8);
}
TEST_CASE("256K tasks, 1,024 workers" * benchmark()) {
  Random shape(15);
  auto lengths = shape.ints(1 << 18, 1, 2);
  for (const int task : shape.ints(1024, 0, (1 << 18) - 1))
    lengths[task] = shape.integer(1000, 2000);
  sums_chains(lengths, 1024);
}
