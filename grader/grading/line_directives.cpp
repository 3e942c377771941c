#include "grading/line_directives.h"

#include <algorithm>
#include <vector>

#include "support/text.h"

namespace grader {
namespace {

constexpr std::string_view kBlanks(" \t\v\f\0", 5);

// The text as the preprocessor reads it, with continued lines joined.
struct Spliced {
  explicit Spliced(std::string_view source) {
    for (size_t at = 0; at < source.size(); ++at) {
      const size_t next = source[at] == '\\' ? source.find_first_not_of(kBlanks, at + 1) : kNowhere;
      if (next != kNowhere && source[next] == '\n') {
        at = next;
      } else {
        text += source[at];
        places.push_back(at);
      }
    }
  }

  std::string text;
  std::vector<size_t> places;  // Of each character, in the source.
};

// There, a # makes a string of a parameter. No comment may be open where the line begins.
bool is_in_macro(std::string_view text, size_t at) {
  const size_t line = text.rfind('\n', at) + 1;
  const size_t comment = text.substr(0, line).rfind("/*");
  return text.substr(text.find_first_not_of(kBlanks, line)).starts_with("#define") &&
         (comment == kNowhere || text.find("*/", comment + 2) < line);
}

// Also after any comment, which may have begun the line.
bool starts_line(std::string_view text, size_t at) {
  const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(kBlanks) + 1);
  return before.empty() || before.ends_with('\n') || before.ends_with("*/");
}

// A directive whose name lies behind many blanks or comments gets no benefit of the doubt.
bool names_a_line(std::string_view after_hash) {
  constexpr size_t kFurthestName = 256;
  for (size_t at = 0; at < kFurthestName;) {
    const std::string_view rest = after_hash.substr(at, kFurthestName);
    if (rest.empty()) return false;
    if (rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    } else if (kBlanks.find(rest[0]) != kNowhere) {
      ++at;
    } else {
      return rest.starts_with("line") || (rest[0] >= '0' && rest[0] <= '9');
    }
  }
  return true;
}

}  // namespace

std::string without_line_directives(std::string_view source) {
  const Spliced spliced(source);
  const std::string_view text = spliced.text;
  std::string result;
  size_t copied = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t length = text[at] == '#' ? 1 : text.substr(at).starts_with("%:") ? 2 : 0;
    if (length == 0 || !starts_line(text, at) || !names_a_line(text.substr(at + length))) continue;
    if (is_in_macro(text, at)) continue;
    const size_t end = spliced.places[at + length - 1] + 1;
    result.append(source.substr(copied, end - copied)).append("pragma ignored ");
    copied = end;
  }
  return result.append(source.substr(copied));
}

}  // namespace grader
