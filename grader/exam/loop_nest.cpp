#include "exam/loop_nest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>
#include <span>

#include "support/error.h"
#include "support/expression.h"
#include "support/text.h"

namespace grader::exam {
namespace {

constexpr int kEverySize = 9;
constexpr size_t kMostAccesses = 50'000;

struct Line {
  size_t indentation = 0;
  std::string text;
};

struct Index {
  const Line* loop = nullptr;
  size_t variable = 0;  // Into the result.
  int value = 0;
};

struct Access {
  std::vector<Index> iteration;
  bool writes = false;
};

bool is_name_part(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

class Tracer {
 public:
  std::vector<LoopDependences> trace(std::span<const Line> lines) {
    run(lines);
    for (const auto& [element, accesses] : by_element_) {
      if (std::ranges::none_of(accesses, &Access::writes)) continue;
      for (size_t later = 0; later < accesses.size(); ++later) {
        for (size_t earlier = 0; earlier < later; ++earlier) {
          compare(accesses[earlier], accesses[later]);
        }
      }
    }
    return loops_;
  }

 private:
  void run(std::span<const Line> lines) {
    for (size_t i = 0; i < lines.size();) {
      size_t end = i + 1;
      while (end < lines.size() && lines[end].indentation > lines[i].indentation) ++end;
      if (lines[i].text.starts_with("for (int ")) {
        run_loop(lines[i], lines.subspan(i + 1, end - i - 1));
      } else {
        run_assignment(lines[i].text, end > i + 1);
      }
      i = end;
    }
  }

  void run_loop(const Line& line, std::span<const Line> body) {
    const std::vector<std::string> clauses = split(line.text.substr(9), ';');
    const size_t equals = clauses[0].find('=');
    const std::string name(trim(clauses[0].substr(0, equals)));
    if (clauses.size() != 3 || equals == kNowhere || trim(clauses[2]) != "++" + name + ")") {
      throw Error(fmt::format("'{}' is not of the form for (int i = A; i < B; ++i)", line.text));
    }
    const auto known = std::ranges::find(loops_, name, &LoopDependences::loop);
    const auto variable = static_cast<size_t>(known - loops_.begin());
    if (known == loops_.end()) loops_.push_back({name});

    const int first = value_of(clauses[0].substr(equals + 1));
    for (iteration_.push_back({&line, variable, first}); value_of(clauses[1]) != 0;
         ++iteration_.back().value) {
      count_work();
      run(body);
    }
    iteration_.pop_back();
  }

  void run_assignment(const std::string& text, bool has_body) {
    const size_t equals = text.find('=');
    if (has_body || text.find('(') < equals || equals == kNowhere || equals == 0 ||
        !text.ends_with(';')) {
      throw Error(fmt::format("'{}' is neither a for loop nor an assignment", text));
    }
    const bool updates = std::string_view("+-*/").find(text[equals - 1]) != kNowhere;
    std::string target(trim(text.substr(0, updates ? equals - 1 : equals)));
    record(text.substr(equals + 1), false);
    const size_t space = target.find(' ');
    if (space != kNowhere && target.find('[') == kNowhere) {
      target.erase(0, space + 1);  // The type.
      declared_[target] += 1;
    } else if (updates) {
      record(target, false);
    }
    record(target, true);
  }

  void record(std::string_view text, bool writes) {
    while (!text.empty()) {
      std::string element(text.begin(), std::ranges::find_if_not(text, is_name_part));
      text.remove_prefix(std::max<size_t>(element.size(), 1));
      if (element.empty()) continue;
      if (declared_.contains(element)) element += fmt::format("#{}", declared_[element]);
      while (text.starts_with('[')) {
        const size_t close = text.find(']');
        if (close == kNowhere) throw Error("a ']' is missing");
        element += fmt::format("[{}]", value_of(text.substr(1, close - 1)));
        text.remove_prefix(close + 1);
      }
      count_work();
      by_element_[element].push_back({iteration_, writes});
    }
  }

  void count_work() {
    if (++work_ > kMostAccesses) throw Error("the loops run too long; use sizes such as n");
  }

  [[nodiscard]] int value_of(std::string_view expression) const {
    return static_cast<int>(evaluate(expression, [&](const std::string& name) {
      const auto index = std::ranges::find_if(
          iteration_, [&](const Index& i) { return loops_[i.variable].loop == name; });
      return index == iteration_.end() ? kEverySize : index->value;
    }));
  }

  // The outermost loop whose index differs between the two carries the dependence.
  void compare(const Access& earlier, const Access& later) {
    if (!earlier.writes && !later.writes) return;
    for (size_t d = 0; d < std::min(earlier.iteration.size(), later.iteration.size()); ++d) {
      if (earlier.iteration[d].loop != later.iteration[d].loop) return;
      if (earlier.iteration[d].value == later.iteration[d].value) continue;
      LoopDependences& loop = loops_[later.iteration[d].variable];
      (!later.writes ? loop.flow : earlier.writes ? loop.output : loop.anti) = true;
      return;
    }
  }

  std::vector<LoopDependences> loops_;
  std::vector<Index> iteration_;
  std::map<std::string, int> declared_;  // How often: each declaration makes a new variable.
  std::map<std::string, std::vector<Access>> by_element_;
  size_t work_ = 0;
};

}  // namespace

std::vector<LoopDependences> carried_dependences(const std::string& nest) {
  // Every student's paper asks about the same few nests.
  static std::mutex mutex;
  static std::map<std::string, std::vector<LoopDependences>> known;
  const std::lock_guard lock(mutex);
  if (known.contains(nest)) return known.at(nest);

  std::vector<Line> lines;
  for (std::string text : split_lines(nest)) {
    text.erase(std::min(text.find("//"), text.size()));
    std::erase_if(text, [](char c) { return c == '{' || c == '}'; });
    if (!trim(text).empty())
      lines.push_back({text.find_first_not_of(' '), std::string(trim(text))});
  }
  std::vector<LoopDependences> loops = Tracer().trace(lines);
  if (loops.empty()) throw Error("a question on dependences needs a nest with a loop in it");
  return known[nest] = loops;
}

}  // namespace grader::exam
