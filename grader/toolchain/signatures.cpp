#include "toolchain/signatures.h"

#include <fmt/format.h>

#include "support/demangle.h"
#include "support/text.h"

namespace grader {
namespace {

struct Entry {
  std::string symbol;
  std::string declaration;  // "void sum<256>(float*)", or the symbol again under extern "C".
};

std::vector<Entry> entries_of(const std::string& ptx) {
  std::vector<Entry> entries;
  for (const std::string& line : split_lines(ptx)) {
    const size_t at = line.find(".entry ");
    if (at == kNowhere || !line.starts_with('.') || line.starts_with(".file")) continue;
    const std::string symbol(trim(split(line.substr(at + 7), '(')[0]));
    entries.push_back({symbol, demangle(symbol)});
  }
  return entries;
}

// The types in the list that `text` opens.
std::vector<std::string> parameter_list(std::string_view text) {
  std::vector<std::string> types(1);
  int depth = 1;
  for (const char c : text.substr(1)) {
    depth += c == '(' || c == '<' ? 1 : c == ')' || c == '>' ? -1 : 0;
    if (depth == 0) break;
    if (c == ',' && depth == 1) {
      types.emplace_back();
    } else {
      types.back() += c;
    }
  }
  for (std::string& type : types) type = std::string(trim(replace_all(type, " restrict", "")));
  if (types.back().empty()) types.pop_back();
  return types;
}

CompiledKernel from_probe(const std::vector<Entry>& entries, const std::string& name,
                          size_t index) {
  const std::string opening = fmt::format("void grader_probe<{}, void (*)", index);
  for (const Entry& probe : entries) {
    if (!probe.declaration.starts_with(opening)) continue;
    for (const Entry& entry : entries) {
      if (entry.symbol == name ||
          probe.declaration.find("&(" + entry.declaration + ")") != kNowhere) {
        return {name, entry.symbol, parameter_list(probe.declaration.substr(opening.size()))};
      }
    }
  }
  return {name};
}

// Those at file scope come first; a kernel inside a namespace counts too.
std::vector<CompiledKernel> overloads_of(const std::vector<Entry>& entries,
                                         const std::string& name) {
  std::vector<CompiledKernel> found;
  for (const Entry& entry : entries) {
    const size_t start = parameters_start(entry.declaration);
    const std::string called = entry.declaration.substr(0, start);
    const bool exact = called == name || called == "void " + name;
    if (!exact && !called.ends_with("::" + name)) continue;
    CompiledKernel kernel = {name, entry.symbol};
    if (start != kNowhere) kernel.parameters = parameter_list(entry.declaration.substr(start));
    found.insert(exact ? found.begin() : found.end(), kernel);
  }
  return found;
}

}  // namespace

bool needs_probe(const std::string& text, const std::string& kernel) {
  const size_t arguments = kernel.find('<');
  return text.find(kernel.substr(0, arguments)) != kNowhere &&
         (arguments != kNowhere || text.find("\"C\"") != kNowhere);
}

std::string probes_for(const std::vector<std::string>& kernels) {
  if (join(kernels, "").empty()) return "";
  std::string probes = fmt::format(
      "\n\n#line 1000 \"{0}\"\n"
      "template <int, class GraderKernel, GraderKernel> __global__ void grader_probe() {{}}\n"
      "#line 1 \"{0}\"\n",
      kProbeFile);
  for (size_t i = 0; i < kernels.size(); ++i) {
    if (!kernels[i].empty()) {
      probes += fmt::format("template __global__ void grader_probe<{0}, decltype(&{1}), &{1} >();",
                            i, kernels[i]);
    }
    probes += '\n';
  }
  return probes;
}

std::vector<std::string> kernels_defined(const std::string& ptx) {
  std::vector<std::string> names;
  for (const Entry& entry : entries_of(ptx)) {
    const std::string name = entry.declaration.substr(0, entry.declaration.rfind('('));
    if (name.find("grader_probe") == kNowhere) names.push_back(name);
  }
  return names;
}

std::vector<CompiledKernel> find_kernels(const std::string& ptx,
                                         const std::vector<std::string>& kernels) {
  const std::vector<Entry> entries = entries_of(ptx);
  std::vector<CompiledKernel> found(kernels.size());
  for (size_t i = 0; i < kernels.size(); ++i) {
    found[i] = from_probe(entries, kernels[i], i);
    if (!found[i].entry.empty()) continue;
    for (const CompiledKernel& overload : overloads_of(entries, kernels[i])) {
      (found[i].entry.empty() ? found[i] : found.emplace_back()) = overload;
    }
  }
  return found;
}

}  // namespace grader
