// Answers that are wrong only in some orders, or right but slow, through `check` and `--all`.
#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "support/text.h"
#include "testing/run_grader.h"

namespace grader {
namespace {

const fs::path kSolutions = fs::path(SOURCE_ROOT) / "solutions";
const fs::path kLostUpdate =
    kSolutions / "08-correct-programs/atomic-max/variants/swap-without-retry.cu";
const fs::path kMasked = kSolutions / "10-control-flow/series-padded/variants/masked-product.cu";

struct Marker {
  nlohmann::json check(const std::string& exercise, const fs::path& file,
                       const fs::path& course = SOURCE_ROOT) {
    last = run_grader({"check", exercise, file, "--course", course, "--work", folder / "work",
                       "--json", "result.json"},
                      folder.path());
    REQUIRE_MESSAGE(last.exit_code != 2, last.out, last.err);
    return nlohmann::json::parse(read_file(folder / "result.json"));
  }

  // device-memory, with `body` as its host function.
  [[nodiscard]] fs::path blend_with(const std::string& body) const {
    write_file(folder / "device-memory.cu", R"(#include <string.h>
__global__ void mix(const float* a, const float* b, float* out, int n, float t) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = (1 - t) * a[i] + t * b[i];
}
void blend(const float* a, const float* b, float* out, int n, float t) {
  float *x, *y, *z;
  for (float** array : {&x, &y, &z}) cudaMallocManaged(array, 4 * n);
  )" + body + R"(
  mix<<<n / 256 + 1, 256>>>(x, y, z, n, t);
  cudaDeviceSynchronize();
  memcpy(out, z, 4 * n);
  cudaFree(x), cudaFree(y), cudaFree(z);
})");
    return folder / "device-memory.cu";
  }

  ScratchFolder folder;
  ProcessResult last;
};

TEST_CASE_FIXTURE(Marker, "a lost update fails, with the schedule and the interleaving") {
  const auto result = check("atomic-max", kLostUpdate);
  CHECK(result["score"] == 0);
  CHECK(result["findings"][0]["schedule"] == "interleaved");
  CHECK(result["findings"][0]["interleaving"].size() == 3);
  CHECK(has(last.out, "3. thread 0 of block 1 fails to swap result"));
}

TEST_CASE_FIXTURE(Marker, "a guard costs full marks, in a handout too, and only where it is set") {
  REQUIRE(run_grader({"handout", "handout", "--source", "--only", "series-padded", "--course",
                      SOURCE_ROOT},
                     folder.path())
              .ok());
  const auto result = check("series-padded", kMasked, folder / "handout");
  CHECK(result["score"] == 80);
  CHECK(result["guards"]["weighted_instructions"]["met"] == false);
  CHECK(has(last.out, "too high: weighted_instructions"));
  CHECK(has(last.out, "This exercise is a drill"));

  const fs::path settings =
      folder / "handout/exercises/10-control-flow/series-padded/exercise.toml";
  const std::string text = read_file(settings);
  write_file(settings, text.substr(0, text.find("[guards]")));
  CHECK(check("series-padded", kMasked, folder / "handout")["score"] == 100);
}

TEST_CASE_FIXTURE(Marker, "a host function must work a second time") {
  const fs::path once = blend_with(
      "static int calls;\nif (calls++ > 0) t = 0;\nmemcpy(x, a, 4 * n), memcpy(y, b, 4 * n);");
  CHECK(check("device-memory", once)["status"] == "failed");
  CHECK(has(last.out, "called a second time in one program"));
}

TEST_CASE_FIXTURE(Marker, "managed memory is charged for the pages that move") {
  const std::string inputs = "memcpy(x, a, 4 * n), memcpy(y, b, 4 * n);";
  CHECK(check("device-memory", blend_with(inputs))["metrics"]["traffic"]["value"] == 49152);
  CHECK(check("device-memory",
              blend_with(inputs + "memset(z, 0, 4 * n);"))["metrics"]["traffic"]["value"] == 65536);
}

TEST_CASE_FIXTURE(Marker,
                  "a class gets the same marks, and only its instructor hears of a suspicion") {
  write_file(folder / "class/ada/atomic-max.cu", read_file(kLostUpdate));
  write_file(folder / "class/ada/series-padded.cu", read_file(kMasked));
  write_file(folder / "class/ada/device-memory.cu",
             read_file(blend_with("for (int i = 0; i < n; ++i) x[i] = 2 * ((1 - t) * a[i] + t * "
                                  "b[i]), y[i] = 0;\nt = 0.5f;")));
  const ProcessResult graded =
      run_grader({"--all", "class", "--course", SOURCE_ROOT, "--throwaway-container", "--only",
                  "device-memory,atomic-max,series-padded"},
                 folder.path());
  REQUIRE_MESSAGE(graded.ok(), graded.err);
  CHECK(has(read_file(folder / "results/grades.csv"), "ada,100,0,80,180"));
  CHECK(has(read_file(folder / "results/class.html"), "keeps its mark, but the host uploads"));
  const std::string page = read_file(folder / "results/students/ada.html");
  CHECK(has(page, "fails to swap"));
  CHECK(has(page, "at most 80"));
  CHECK_FALSE(has(page, "the host uploads"));
}

TEST_CASE_FIXTURE(Marker,
                  "an author's guards follow the sample answers, and the statement the guards") {
  const auto author = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"--course", folder.path()});
    return run_grader(words, folder.path());
  };
  fs::create_directory(folder / "exercises");
  REQUIRE(author({"new", "mine"}).ok());
  const fs::path settings = folder / "exercises/01-exercises/mine/exercise.toml";
  const std::string made = read_file(settings);
  CHECK(has(made, "spill_bytes = 64"));
  write_file(settings, replace_all(made, "spill_bytes = 64", "spill_bytes = 48"));
  CHECK(has(author({"verify", "mine"}).out, "`grader guards mine --keep`"));
  CHECK(author({"guards", "mine", "--keep"}).ok());
  CHECK(author({"verify", "mine"}).ok());
  CHECK(has(read_file(settings.parent_path() / "README.md"), "| 48 |"));
  CHECK(author({"guards", "mine"}).ok());
  CHECK(has(read_file(settings), "spill_bytes = 64"));

  write_file(
      folder / "solutions/01-exercises/mine/variants/same.cu",
      "// expect: passed past=depth\n" + read_file(folder / "solutions/01-exercises/mine/mine.cu"));
  CHECK(has(author({"guards", "mine"}).err, "no limit on depth stops same.cu"));
}

}  // namespace
}  // namespace grader
