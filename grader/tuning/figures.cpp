#include "tuning/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/text.h"
#include "view/gpu_report.h"

namespace grader {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;
constexpr std::string_view kStart = "\n<!-- gpu-table:";
constexpr std::string_view kEnd = "\n<!-- end of gpu-table -->";

struct Table {
  std::vector<std::string> names;
  size_t begin = 0, end = 0;  // Of the text between its two comments.
};

std::vector<Table> tables_in(const std::string& markdown) {
  std::vector<Table> tables;
  for (size_t at = markdown.find(kStart); at != std::string::npos; at = markdown.find(kStart, at)) {
    at += kStart.size();
    const size_t close = markdown.find("-->", at), end = markdown.find(kEnd, at);
    if (end == std::string::npos || end < close || markdown.find(kStart, at) < end) {
      throw Error(fmt::format("a gpu-table lacks its \"{}\"", trim(kEnd)));
    }
    auto names = split(replace_all(markdown.substr(at, close - at), "\n", " "), ' ');
    std::erase(names, "");
    tables.push_back({std::move(names), close + 3, end});
  }
  return tables;
}

std::string label_of(const std::string& name) {
  const std::vector<std::string> parts = split(name, '/');
  if (parts.size() == 1) return fmt::format("`{}`", name);
  if (parts[1] == "skeleton") return fmt::format("`{}`, as the skeleton has it", parts[0]);
  return fmt::format("`{}`, variant `{}`", parts[0], parts[1]);
}

std::string table_text(const std::vector<std::string>& names, const Figures& figures) {
  std::string text = fmt::format(
      "\n\n| on an {} | case | time | rate | speed |\n| --- | --- | --- | --- | --- |\n",
      figures.card);
  for (const std::string& name : names) {
    const std::string label = label_of(name);
    const auto found = figures.timings.find(name);
    if (found == figures.timings.end()) {
      text += fmt::format("| {} | not recorded | | | |\n", label);
      continue;
    }
    for (const Benchmark& it : found->second) {
      text += fmt::format("| {} | {} | {} | {} | {} |\n", label, replace_all(it.name, "|", "\\|"),
                          duration_text(it.timing.seconds), rate_text(it), baseline_text(it));
    }
  }
  return text;
}

}  // namespace

fs::path figures_file(const fs::path& course) { return course / "lectures/gpu-figures.json"; }

std::string figures_json(const Figures& figures) {
  Json timings = Json::object();
  for (const auto& [name, benchmarks] : figures.timings) {
    for (const Benchmark& benchmark : benchmarks) timings[name].push_back(json_of(benchmark));
  }
  const Json json = {{"format", kFormat},
                     {"card", figures.card},
                     {"toolkit", figures.toolkit},
                     {"timings", timings}};
  return json.dump(2) + '\n';
}

Figures read_figures(const fs::path& file) {
  try {
    const Json json = Json::parse(read_text(file));
    if (json.at("format") != kFormat) {
      throw Error(fmt::format("{} has format {}, and this grader reads format {}", file.string(),
                              json.at("format").dump(), kFormat));
    }
    Figures figures{json.at("card"), json.at("toolkit")};
    for (const auto& item : json.at("timings").items()) {
      for (const Json& it : item.value()) figures.timings[item.key()].push_back(benchmark_from(it));
    }
    return figures;
  } catch (const Json::exception& error) {
    throw Error(fmt::format("{} is damaged; `grader gpu record` writes a new one ({})",
                            file.string(), error.what()));
  }
}

std::vector<fs::path> pages_with_tables(const fs::path& course) {
  std::vector<fs::path> pages;
  for (const fs::path& folder : {course, course / "lectures", course / "docs"}) {
    if (!fs::is_directory(folder)) continue;
    for (const fs::path& file : fs::directory_iterator(folder)) {
      if (file.extension() == ".md" && read_text(file).find(kStart) != std::string::npos) {
        pages.push_back(file);
      }
    }
  }
  std::sort(pages.begin(), pages.end());
  return pages;
}

std::vector<std::string> timings_quoted_in(const std::string& markdown) {
  std::vector<std::string> names;
  for (const Table& table : tables_in(markdown)) {
    names.insert(names.end(), table.names.begin(), table.names.end());
  }
  return names;
}

std::string with_current_tables(const std::string& markdown, const Figures& figures) {
  std::string text;
  size_t copied = 0;
  for (const Table& table : tables_in(markdown)) {
    text += markdown.substr(copied, table.begin - copied) + table_text(table.names, figures);
    copied = table.end;
  }
  return text + markdown.substr(copied);
}

}  // namespace grader
