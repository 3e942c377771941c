#include <doctest/doctest.h>

#include "support/error.h"
#include "tuning/counters.h"
#include "tuning/figures.h"
#include "tuning/search.h"
#include "view/gpu_report.h"

namespace grader {
namespace {

using doctest::Contains;
using Strings = std::vector<std::string>;

fs::path test_file(const char* name) {
  return fs::path(SOURCE_ROOT) / "grader/tuning/testdata" / name;
}

TEST_CASE("parameters combine in the order given, each value once") {
  const auto all = combinations(parse_parameters({"A=1, 2,1", " B =x,-0.5f"}));
  CHECK(all == std::vector<Strings>{
                   {"A=1", "B=x"}, {"A=1", "B=-0.5f"}, {"A=2", "B=x"}, {"A=2", "B=-0.5f"}});
}

TEST_CASE("a malformed search is refused with its cause") {
  CHECK_THROWS_WITH(parse_parameters({}), Contains("add a --param"));
  CHECK_THROWS_WITH(parse_parameters({"TILE"}), Contains("TILE=16,32"));
  CHECK_THROWS_WITH(parse_parameters({"2X=1"}), Contains("not '2X=1'"));
  CHECK_THROWS_WITH(parse_parameters({"A=1,,2"}), Contains("a number or a name"));
  CHECK_THROWS_WITH(parse_parameters({"A=$(x)"}), Contains("a number or a name"));
  CHECK_THROWS_WITH(parse_parameters({"A=1", "A=2"}), Contains("twice"));
  CHECK_THROWS_WITH(combinations(std::vector<Parameter>(64, {"A", {"1", "2"}})), Contains("4,096"));
}

TEST_CASE("a file's own default gives way, and its lines keep their numbers") {
  const auto tile = parse_parameters({"TILE=8"});
  CHECK(without_defaults("# define TILE 16 // wide\n#define TILES 2\n", tile) ==
        "\n#define TILES 2\n");
  CHECK(without_defaults("#define TILE 16 /* one\ntwo */\n", tile) == "\n\n");
  CHECK(without_defaults("#define TILE /* wide */ \\\n 16\nint a;", tile) == "\n\nint a;");
  CHECK(without_defaults("/*\nconst int TILE = 8; */", tile) == "/*\nconst int TILE = 8; */");
  CHECK(without_defaults("const bool b = TILE == 8;", tile) == "const bool b = TILE == 8;");
  CHECK_THROWS_WITH(without_defaults("\nconstexpr int TILE = 16;", tile), Contains("line 2"));
}

TEST_CASE("a time, measured or estimated, outranks the score, and the dropped come last") {
  const auto order = [](std::vector<Candidate> candidates) {
    rank(candidates);
    std::string names;
    for (const Candidate& candidate : candidates) names += candidate.defines[0];
    return names;
  };
  const Counts few{.instructions = 40}, many{.instructions = 400};
  CHECK(order({{.defines = {"a"}, .dropped = "race"},
               {.defines = {"b"}, .score = 80, .counts = few},
               {.defines = {"c"}, .score = 100, .counts = many},
               {.defines = {"d"}, .score = 100, .counts = few}}) == "dcba");
  CHECK(order({{.defines = {"a"}, .score = 100, .timing = gpu::Timing{2}},
               {.defines = {"b"}, .score = 80, .timing = gpu::Timing{1}}}) == "ba");
  CHECK(order({{.defines = {"a"}, .score = 100},
               {.defines = {"b"}, .score = 100, .estimate = Estimate{.microseconds = 20}},
               {.defines = {"c"}, .score = 80, .estimate = Estimate{.microseconds = 10}}}) ==
        "cba");
}

TEST_CASE("only programs that work have a say in the commonest output") {
  std::vector<Candidate> candidates = {{.output = "1"},
                                       {.dropped = "race", .output = "1"},
                                       {.dropped = "race", .output = "1"},
                                       {.output = "2"},
                                       {.output = "2"}};
  drop_odd_outputs(candidates);
  CHECK(candidates[0].dropped == "its output differs from the commonest");
  CHECK(candidates[3].dropped.empty());
}

TEST_CASE("times have three digits, in a unit that suits them") {
  CHECK(duration_text(0.0028749) == "2.87 ms");
  CHECK(duration_text(0.00099996) == "1.00 ms");
  CHECK(duration_text(0.000312) == "312 µs");
  CHECK(duration_text(12.04) == "12.0 s");
}

TEST_CASE("figures of format 1 open, and fill a page's tables") {
  const Figures figures = read_figures(test_file("figures-1.json"));
  const std::string page =
      "Text\n<!-- gpu-table: sum\n sum/slow -->\nold\n<!-- end of gpu-table -->\nEnd\n";
  CHECK(timings_quoted_in(page) == Strings{"sum", "sum/slow"});
  const std::string filled = with_current_tables(page, figures);
  CHECK(filled.find("| `sum` | large | 500 µs | 2,000 GB/s | 80% of a copy |") !=
        std::string::npos);
  CHECK(filled.find("variant `slow` | not recorded") != std::string::npos);
  CHECK(filled.find("old") == std::string::npos);
  CHECK(with_current_tables(filled, figures) == filled);
  CHECK(figures_json(figures) == read_file(test_file("figures-1.json")));
}

TEST_CASE("damaged figures and tables are refused") {
  const ScratchFolder folder;
  write_file(folder / "cut.json", R"({"format": 1, "card")");
  CHECK_THROWS_WITH(read_figures(folder / "cut.json"), Contains("is damaged"));
  write_file(folder / "later.json", R"({"format": 2})");
  CHECK_THROWS_WITH(read_figures(folder / "later.json"), Contains("format 2"));
  CHECK_THROWS_WITH(timings_quoted_in("\n<!-- gpu-table: a -->\ntext\n"), Contains("lacks"));
}

TEST_CASE("the course's recorded figures bear out its ladder") {
  const Figures figures = read_figures(figures_file(SOURCE_ROOT));
  const auto share = [&](const char* name) {
    return figures.timings.at(name).at(0).baseline_share();
  };
  double below = 0;
  for (const char* rung : {"matmul-naive", "matmul-tiled", "gemm-register-tile",
                           "gemm-vector-loads", "gemm-double-buffer", "gemm-warp-tile"}) {
    CHECK_MESSAGE(share(rung) > below, std::string(rung));
    below = share(rung);
  }
  CHECK(share("gemm-warp-tile") >= 0.9);
  CHECK(share("gemm-tensor-core") >= 0.5);
  CHECK(share("transpose") >= 0.85);
}

TEST_CASE("the counters of a recorded Nsight Compute log are read") {
  const Counters counters = parse_counters(read_file(test_file("ncu-transpose.txt")));
  CHECK(counters.at("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum") == 2048);
  CHECK(counters.at("l1tex__t_requests_pipe_lsu_mem_global_op_st.sum") == 512);
}

TEST_CASE("a profiler that reads nothing says why") {
  CHECK_THROWS_WITH(parse_counters("==ERROR== ERR_NVGPUCTRPERM - no permission\n"),
                    Contains("only administrators"));
  CHECK_THROWS_WITH(parse_counters("==ERROR== LibraryNotLoaded\n"), Contains("LibraryNotLoaded"));
}

TEST_CASE("a main in a comment does not make a file a program") {
  CHECK(defines_main("int\nmain (void) {}  // The start."));
  CHECK_FALSE(defines_main("// The tests have their own main().\n__global__ void f() {}"));
}

}  // namespace
}  // namespace grader
