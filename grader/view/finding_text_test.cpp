#include "view/finding_text.h"

#include <doctest/doctest.h>

#include "view/finding_sentences.h"

namespace grader {
namespace {

TEST_CASE("every cause has a sentence whose holes can be filled") {
  int worded = 0;
  for (int number = 0; number < first_of(FindingKind::kAssertion) + kCausesPerKind; ++number) {
    const auto cause = static_cast<Cause>(number);
    if (sentence_for(cause).empty()) continue;
    CHECK_MESSAGE(describe({cause}).find('{') == std::string::npos, number);
    ++worded;
  }
  CHECK(worded > 100);
}

TEST_CASE("a thread is named by as many coordinates as its launch has") {
  Finding stray{.cause = Cause::kStrayAccess,
                .grid = {4, 4},
                .block = {32},
                .actor = {{1, 0, 0}, {3, 0, 0}, AccessKind::kStore},
                .place = {"tile", MemorySpace::kShared, 4096, -4, 4}};
  CHECK(stray.kind == FindingKind::kOutOfBounds);
  CHECK(
      describe(stray) ==
      "thread 3 of block (1, 0) writes tile[-1], but there are only 1,024 elements (4,096 bytes)");
}

TEST_CASE("a failed call is named before its reason, and quoted text is no template") {
  Finding refused{.cause = Cause::kTooManyThreads,
                  .block = {2048},
                  .call = "the launch",
                  .error = "cudaErrorInvalidValue",
                  .limit = 1024};
  CHECK(describe(refused) ==
        "the launch failed with cudaErrorInvalidValue: the block has 2,048 threads, and the limit "
        "is 1,024, so the kernel never runs");
  CHECK(describe({.cause = Cause::kTestFailed, .quoted = "{thread} {"}) == "{thread} {");
}

}  // namespace
}  // namespace grader
