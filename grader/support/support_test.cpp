#include <doctest/doctest.h>

#include <atomic>

#include "support/cache.h"
#include "support/error.h"
#include "support/parallel.h"
#include "support/process.h"
#include "support/random.h"
#include "support/text.h"

namespace grader {
namespace {

using Limit = ProcessResult::Limit;

ProcessResult shell(const std::string& script, const ProcessLimits& limits = {}) {
  return run_process({.arguments = {"sh", "-c", script}, .input = "typed", .limits = limits});
}

TEST_CASE("writing replaces a file whole, through a link, and keeps its mode") {
  const ScratchFolder folder;
  write_executable(folder / "a/b", "old");
  fs::create_symlink("a/b", folder / "link");
  write_file(folder / "link", "new");
  CHECK(read_file(folder / "a/b") == "new");
  CHECK((fs::status(folder / "a/b").permissions() & fs::perms::owner_exec) != fs::perms::none);
  CHECK_THROWS_AS(read_file(folder / "a"), Error);
  CHECK_THROWS_AS(read_file(folder / "a/b", 2), Error);
  CHECK_THROWS_WITH(write_file("/dev/full", "x"),
                    "cannot write /dev/full: No space left on device");
}

TEST_CASE("a damaged cache entry reads as absent") {
  const CacheEntry entry(content_hash("a test"), "value");
  for (const int change : {-40, -1, 1}) {
    entry.write("a value that is long enough");
    CHECK(entry.read() == "a value that is long enough");
    fs::resize_file(entry.path(), fs::file_size(entry.path()) + change);
    CHECK_FALSE(entry.read());
  }
  CHECK(content_hash({"ab", "c"}) != content_hash({"a", "bc"}));
}

TEST_CASE("the cache is pruned by age and then by size, and only of what is its own") {
  const ScratchFolder root;
  const auto entry = [&](const std::string& name, int hours_unused) {
    fs::path folder = root / "built" / name;
    write_file(folder / "output", std::string(100'000, 'x'));
    fs::last_write_time(folder,
                        fs::file_time_type::clock::now() - std::chrono::hours(hours_unused));
    return folder;
  };
  const fs::path in_use = entry(content_hash("a"), 0), recent = entry(content_hash("b"), 2),
                 older = entry(content_hash("c"), 3), stale = entry(content_hash("d"), 1000),
                 foreign = entry("my notes", 1000);
  prune_cache(root.path(), 1 << 30);
  CHECK((fs::exists(older) && !fs::exists(stale)));
  prune_cache(root.path(), 250'000);
  CHECK((fs::exists(recent) && !fs::exists(older)));
  prune_cache(root.path(), 0);
  CHECK((fs::exists(in_use) && !fs::exists(recent) && fs::exists(foreign)));
}

TEST_CASE("a process that sleeps is stopped, and one that works is not taken for asleep") {
  const ProcessLimits limits = {.idle_seconds = 0.2, .cpu_seconds = 1};
  CHECK(run_process({.arguments = {"sleep", "600"}, .limits = limits}).exceeded == Limit::kIdle);
  CHECK(
      run_process({.arguments = {"sh", "-c", "while :; do :; done"}, .limits = limits}).exceeded ==
      Limit::kCpu);
  // As when the kernel's limit comes before the watcher's next look.
  CHECK(run_process({.arguments = {"sh", "-c", "kill -XCPU $$"}, .limits = limits}).exceeded ==
        Limit::kCpu);
}

TEST_CASE("numbers, names and users' text are shown well") {
  CHECK(with_commas(1002003) == "1,002,003");
  CHECK(counted(2, "branch") == "2 branches");
  CHECK(byte_size(1536) == "1.5 KiB");
  CHECK(escape_html("<a b='\"&'>") == "&lt;a b=&#39;&quot;&amp;&#39;&gt;");
  CHECK(printable("a\033[2J") == "a\uFFFD[2J");
  CHECK(nearest_name("tranpsose", {"vector-add", "transpose"}) == "transpose");
  CHECK(nearest_name("Vector_Add", {"vector-add", "transpose"}) == "vector-add");
  CHECK(nearest_name("zebra", {"vector-add", "transpose"}).empty());
}

TEST_CASE("random numbers are those of SplitMix64") {
  CHECK(Random(0).next() == 0xE220A8397B1DCDAF);
  CHECK(Random(1, "a").next() != Random(1, "b").next());
}

TEST_CASE("parallel work visits every index, and reports the first failure") {
  std::atomic<size_t> sum = 0;
  parallel_for(100, 4, [&](size_t i) { sum += i; });
  CHECK(sum == 4950);
  const auto fail_from_7 = [](size_t i) {
    if (i >= 7) throw Error(std::to_string(i));
  };
  CHECK_THROWS_WITH(parallel_for(100, 4, fail_from_7), "7");
}

TEST_CASE("a process gets its input and gives its output and status") {
  const ProcessResult result = shell("cat; echo oops >&2; exit 3");
  CHECK(result.out == "typed");
  CHECK(result.err == "oops\n");
  CHECK(result.exit_code == 3);
  CHECK_THROWS_AS(run_process({.arguments = {"/no/such/program"}}), Error);
}

TEST_CASE("each limit stops a process and is named") {
  CHECK(shell("sleep 100", {.wall_seconds = 0.05}).exceeded == Limit::kWallClock);
  CHECK(shell("(while :; do :; done); :", {.cpu_seconds = 0.05}).exceeded == Limit::kCpu);
  const ScratchFolder folder;
  CHECK(run_process({.arguments = {"sh", "-c", ": >a; : >b; : >c; sleep 9"},
                     .directory = folder.path(),
                     .limits = {.folder_bytes = 8192}})
            .exceeded == Limit::kFolderSize);
  CHECK(shell("yes", {.output_bytes = 1000}).exceeded == Limit::kOutput);
  CHECK(shell("sleep 9 & sleep 9 & wait", {.threads = 2}).exceeded == Limit::kThreads);
  CHECK(
      shell("(head -c 40000000 /dev/zero; sleep 9) | tail", {.memory_bytes = 32 << 20}).exceeded ==
      Limit::kMemory);
}

}  // namespace
}  // namespace grader
