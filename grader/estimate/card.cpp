#include "estimate/card.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <map>

#include "support/error.h"
#include "support/installation.h"
#include "support/settings.h"
#include "support/text.h"

namespace grader::estimate {
namespace {

double figure_of(const Setting& setting, double least = 1e-6, double most = 1e6) {
  const double value = setting.number();
  if (value < least || value > most)
    setting.reject(fmt::format("must be from {} to {}", least, most));
  return value;
}

// The keys are in the order of the section's members.
template <class Section, class... Keys>
void read_section(Section& section, const Setting& table, Keys... keys) {
  table.allow_only({keys...});
  section = std::bit_cast<Section>(std::array{figure_of(table.at(keys))...});
}

fs::path file_of(const std::string& name_or_file) {
  std::map<std::string, fs::path> shipped;
  for (const auto& entry : fs::directory_iterator(data_root() / "grader/estimate/cards"))
    shipped[entry.path().stem()] = entry;
  if (shipped.contains(lower_case(name_or_file))) return shipped[lower_case(name_or_file)];
  if (std::error_code absent; fs::is_regular_file(name_or_file, absent)) return name_or_file;
  std::string names;
  for (const auto& entry : shipped) names += entry.first + ", ";
  throw Error(fmt::format("--card must be {}or a file from `grader gpu calibrate`, not '{}'", names,
                          printable(name_or_file)));
}

}  // namespace

Card load_card(const std::string& name_or_file) {
  const fs::path path = file_of(name_or_file);
  const Setting file = Setting::load(path, kCardFormat);
  file.allow_only({"format", "model", "clock_megahertz", "multiprocessor", "interval_cycles",
                   "latency_cycles", "l2_size", "l2", "atomic_nanoseconds", "host_microseconds",
                   "device_microseconds", "copy", "dram"});
  std::string name = printable(path.stem().string());
  std::ranges::replace_if(
      name, [](unsigned char c) { return c <= ' '; }, '-');
  Card card{name, file.at("model").text(), figure_of(file.at("clock_megahertz")),
            fs::absolute(path)};
  read_section(card.multiprocessor, file.at("multiprocessor"), "count", "warps", "blocks",
               "shared_kibibytes", "block_start_cycles");
  read_section(card.interval_cycles, file.at("interval_cycles"), "fp32", "integer",
               "integer_multiply", "half", "fp64", "special_function", "tensor", "wavefront",
               "l1_line", "shared_float_atomic", "constant", "constant_miss", "texture", "barrier");
  read_section(card.latency_cycles, file.at("latency_cycles"), "fp64", "special_function", "tensor",
               "shuffle", "shared", "constant", "texture", "l2", "dram", "fence", "barrier");
  read_section(card.l2_size, file.at("l2_size"), "kept_mebibytes", "lost_mebibytes");
  read_section(card.atomic_nanoseconds, file.at("atomic_nanoseconds"), "integer", "floating",
               "scattered");
  read_section(card.host_microseconds, file.at("host_microseconds"), "call", "launch", "record",
               "synchronize", "allocate", "pin_mebibyte");
  read_section(card.device_microseconds, file.at("device_microseconds"), "kernel", "graph_node",
               "copy");
  read_section(card.copy, file.at("copy"), "engines", "pinned_gigabytes_per_second",
               "pageable_gigabytes_per_second", "faulted_gigabytes_per_second");
  for (const auto& [level, rates] : {std::pair{"l2", &card.l2}, {"dram", &card.dram}}) {
    read_section(*rates, file.at(level), "read_gigabytes_per_second", "write_gigabytes_per_second",
                 "copy_gigabytes_per_second", "scattered_read_nanoseconds",
                 "scattered_write_nanoseconds");
  }
  for (const char* whole : {"count", "warps", "blocks"})
    figure_of(file.at("multiprocessor").at(whole), 1, 1024);
  return card;
}

}  // namespace grader::estimate
