#include "authoring/lecture_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "grading/measures.h"
#include "launch_line/launch_line.h"
#include "markdown/markdown.h"
#include "report/names.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/ranges.h"
#include "support/text.h"
#include "view/finding_text.h"

namespace grader {
namespace {

constexpr std::string_view kCheckMark = "<!-- check:";

// A figure is right when the count rounds to it: "0.67" admits 2/3, and "512" only 512.
bool rounds_to(double value, const std::string& quoted) {
  const std::string digits = replace_all(quoted, ",", "");
  char* end = nullptr;
  const double number = std::strtod(digits.c_str(), &end);
  if (digits.empty() || *end != '\0') throw Error(fmt::format("'{}' is not a number", quoted));
  const size_t point = digits.find('.');
  const double decimals = point == kNowhere ? 0 : static_cast<double>(digits.size() - point - 1);
  const double slack = point == kNowhere ? 0 : 0.5 * std::pow(10.0, -decimals);
  return std::fabs(value - number) <= slack + 1e-9;
}

void check_findings(const LaunchReport& report, const std::vector<std::string>& expected) {
  std::vector<std::string> found;
  for (const Finding& finding : report.findings) {
    found.emplace_back(name_of(finding.kind));
    const bool is_expected = includes(expected, found.back());
    if (finding.severity == Severity::kError && !is_expected &&
        (expected.empty() || expected[0] == "none")) {
      throw Error(
          fmt::format("{} at line {}: {}", found.back(), finding.where.line, describe(finding)));
    }
  }
  for (const std::string& kind : expected) {
    if (kind != "none" && !includes(found, kind)) {
      throw Error(fmt::format("no finding of kind {}{}", kind,
                              found.empty() ? "" : ", only " + join(found, ", ")));
    }
  }
}

// Returns how many claims held. Throws Error, saying which did not.
size_t check_claims(const std::string& code, const std::string& text) {
  const LaunchLine line = parse_launch_line(text);
  LaunchLine plain = line;
  plain.settings.clear();
  LaunchLineRun run = run_launch_line(code, plain, {.resources = line.build == Build::kOptimised});
  // The optimiser invents races and unwritten values, and a count is no claim about those.
  std::vector<std::string> findings, wrong;
  Workload workload{{&run.report, 1}, {{"result", run.result}}};
  for (const auto& [name, value] : line.settings) {
    if (name == "finding") findings.push_back(value);
    if (name == "useful_flops") workload.supplied[name] = std::strtod(value.c_str(), nullptr);
  }
  workload.supplied.try_emplace("useful_flops", static_cast<double>(run.report.counts.flops));
  if (findings.empty() && line.build == Build::kOptimised) {
    std::erase_if(run.report.findings, [](const Finding& it) {
      return it.kind == FindingKind::kRace || it.kind == FindingKind::kUninitialized;
    });
  }
  check_findings(run.report, findings);
  for (const auto& [name, quoted] : line.settings) {
    if (name == "finding") continue;
    const double value = measure_value(name, workload);
    if (!rounds_to(value, quoted))
      wrong.push_back(fmt::format("{} is {}, not {}", name, value, quoted));
  }
  if (!wrong.empty()) throw Error(join(wrong, "; "));
  return line.settings.size();
}

void run_program(const CodeBlock& block) {
  const ScratchFolder folder;
  write_file(folder / "program.cu", block.code);
  const ProcessResult run = run_process(
      {.arguments = {executable_path(), "run", "program.cu"}, .directory = folder.path()});
  const int expected = block.info.ends_with(" fails") ? 1 : 0;
  if (run.exit_code != expected) {
    throw Error(fmt::format("the program should end with status {}, not {}:\n{}", expected,
                            run.exit_code, run.err));
  }
}

void check_link(const fs::path& lecture, const std::string& url) {
  if (url.find(':') != std::string::npos) return;
  const size_t hash = url.find('#');
  const fs::path target = hash == 0 ? lecture : lecture.parent_path() / url.substr(0, hash);
  if (!fs::exists(target)) throw Error(fmt::format("the link to {} leads nowhere", url));
  if (hash == std::string::npos || target.extension() != ".md") return;
  const std::vector<Section> sections = markdown_outline(read_text(target)).sections;
  if (std::ranges::count(sections, url.substr(hash + 1), &Section::anchor) == 0) {
    throw Error(fmt::format("the link to {} names no section", url));
  }
}

int line_at(const std::string& text, size_t offset) {
  const std::string_view before = std::string_view(text).substr(0, offset);
  return 1 + static_cast<int>(std::count(before.begin(), before.end(), '\n'));
}

// The lecture's `cuda` blocks as one file, each on the lines that it has in the lecture.
std::string lecture_code(const Outline& outline) {
  std::string code;
  for (const CodeBlock& block : outline.code_blocks) {
    if (block.info != "cuda") continue;
    code.append(std::max(block.line + 1 - line_at(code, code.size()), 0), '\n');
    code += block.code;
  }
  return code;
}

}  // namespace

LectureVerdict check_lecture(const Lecture& lecture) {
  LectureVerdict verdict;
  const auto attempt = [&](int line, const auto& check) {
    try {
      check();
      return true;
    } catch (const Error& error) {
      verdict.complaints.push_back(
          fmt::format("{}:{}: {}", lecture.file.filename().string(), line, trim(error.what())));
      return false;
    }
  };
  const std::string text = read_text(lecture.file);
  const Outline outline = markdown_outline(text);
  for (const auto* urls : {&outline.links, &outline.images}) {
    for (const std::string& url : *urls)
      attempt(line_at(text, text.find(url)), [&] { check_link(lecture.file, url); });
  }
  for (const CodeBlock& block : outline.code_blocks) {
    if (block.info == "cuda") ++verdict.code_blocks;
    if (!block.info.starts_with("cuda program")) continue;
    ++verdict.programs;
    attempt(block.line, [&] { run_program(block); });
  }

  const std::string code = lecture_code(outline);
  const bool compiles = code.empty() || attempt(1, [&] {
                          const CompiledPtx compiled =
                              compile_to_ptx({lecture.stem + ".cu", code}, Build::kOptimised);
                          if (compiled.status != BuildStatus::kCompiled)
                            throw Error("the code does not compile:\n" + compiled.diagnostics);
                        });
  for (size_t at = text.find(kCheckMark); compiles && at != std::string::npos;
       at = text.find(kCheckMark, at + 1)) {
    const size_t start = at + kCheckMark.size();
    const std::string claim(
        trim(replace_all(text.substr(start, text.find("-->", start) - start), "\n", " ")));
    attempt(line_at(text, at), [&] { verdict.counts += check_claims(code, claim); });
  }
  return verdict;
}

}  // namespace grader
