#include <doctest/doctest.h>

#include <map>
#include <set>

#include "sass/regions.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace grader::sass {
namespace {

const fs::path kRecorded = fs::path(SOURCE_ROOT) / "grader/sass/testdata";

struct Listed {
  std::string text;
  uint32_t ptx_line = 0;
};

struct Listing {
  Listing() {
    uint32_t ptx_line = 0;
    for (const std::string& line : split_lines(read_file(kRecorded / "kinds.txt"))) {
      const std::string rest = line.substr(line.find(' ') + 1);
      if (line.starts_with("line")) ptx_line = std::stoul(rest);
      if (line.starts_with("label")) labels[rest] = static_cast<int>(code.size());
      if (line.starts_with("code")) code.push_back({rest, ptx_line});
    }
  }

  std::vector<Listed> code;
  std::map<std::string, int> labels;
  std::string cubin = read_file(kRecorded / "kinds.cubin");
};

uint32_t listed_bytes(const std::string& operation) {
  for (const auto& [suffix, bytes] : {std::pair{".128", 16}, {".64", 8}, {"16", 2}, {"8", 1}}) {
    if (operation.find(suffix) != std::string::npos) return bytes;
  }
  return 4;
}

TEST_CASE_FIXTURE(Listing, "machine code is read as nvdisasm reads it") {
  std::set<Kind> kinds;
  for (const Routine& routine : read_routines(cubin, "kinds")) {
    int place = static_cast<int>(routine.start);
    for (const Instruction& instruction : routine.code) {
      const std::string& text = code.at(place).text;
      INFO(text);
      const bool guarded = text.starts_with('@');
      const std::string operation = split(text, ' ').at(guarded ? 1 : 0);
      CHECK(instruction.mnemonic == replace_all(split(operation, '.').front(), "CGAERR", "ERR"));
      CHECK(instruction.counts_lanes == operation.starts_with("ATOMS.POPC.INC"));
      if (instruction.kind != Kind::kBranch) CHECK(instruction.predicated == guarded);
      if (instruction.kind != Kind::kControl && routine.start == 0)
        CHECK(instruction.ptx_line == code.at(place).ptx_line);
      if (instruction.bytes != 0) CHECK(instruction.bytes == listed_bytes(operation));
      if (const size_t label = text.find("`(.L_x"); instruction.kind == Kind::kBranch)
        CHECK(place + instruction.jump == labels.at(split(text.substr(label + 2), ')').front()));
      kinds.insert(instruction.kind);
      ++place;
    }
  }
  CHECK(kinds.size() == static_cast<size_t>(Kind::kControl));  // All but a switch.
}

TEST_CASE_FIXTURE(Listing, "a loop is a region of its own, within the one that leads to it") {
  const Routine routine = read_routines(cubin, "kinds").at(0);
  const Flow flow = flow_of(routine);
  int loops = 0;
  for (size_t place = 0; place < routine.code.size(); ++place) {
    const Instruction& it = routine.code[place];
    if (it.kind == Kind::kBarrier) CHECK(flow.region_of[place] == 0);
    if (it.kind != Kind::kBranch || it.jump >= 0 || !it.predicated) continue;
    const uint32_t region = flow.region_of[place + it.jump];
    CHECK(flow.regions.at(region).is_loop);
    CHECK(flow.regions.at(region).parent < region);
    ++loops;
  }
  CHECK(loops > 0);
}

TEST_CASE_FIXTURE(Listing,
                  "a cubin that is cut short is an error, and a missing function is none") {
  CHECK(read_routines(cubin, "absent").empty());
  CHECK_THROWS_AS(read_routines(cubin.substr(0, cubin.size() / 2), "kinds"), Error);
}

}  // namespace
}  // namespace grader::sass
