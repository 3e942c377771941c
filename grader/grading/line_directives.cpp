#include "grading/line_directives.h"

#include <set>
#include <utility>
#include <vector>

#include "support/cpp_lexer.h"
#include "support/text.h"

namespace grader {
namespace {

// The text as the preprocessor reads it, with continued lines joined.
struct Spliced {
  explicit Spliced(std::string_view source) {
    for (size_t at = 0; at < source.size(); ++at) {
      if (const size_t length = splice_length(source.substr(at))) {
        at += length - 1;
      } else {
        text += source[at];
        places.push_back(at);
      }
    }
  }

  std::string text;
  std::vector<size_t> places;  // Of each character, in the source.
};

std::string_view after_blanks_and_comments(std::string_view text) {
  while (!text.empty() && text[0] != '\n' && !first_cpp_token(text).is_code())
    text.remove_prefix(first_cpp_token(text).text.size());
  return text;
}

// A directive whose name lies behind many blanks or comments gets no benefit of the doubt.
bool names_a_line(std::string_view after_hash) {
  constexpr size_t kFurthestName = 256;
  const std::string_view name = after_blanks_and_comments(after_hash.substr(0, kFurthestName));
  return name.starts_with("line") || name.find_first_of("0123456789") == 0 ||
         (name.size() < std::size("line") && after_hash.size() > kFurthestName);
}

}  // namespace

// A file can be written so that a lexer and a compiler disagree on where its comments and strings
// lie. So each line is read afresh, both from its start and as the end of any comment left open.
std::string without_line_directives(std::string_view source) {
  const Spliced spliced(source);
  const std::string_view text = spliced.text;
  std::set<size_t> hash_ends;
  const auto look_for_hash = [&](std::string_view line) {
    line = after_blanks_and_comments(line);
    const size_t length = line.starts_with('#') ? 1 : line.starts_with("%:") ? 2 : 0;
    const size_t end = line.data() - text.data() + length;
    if (length > 0 && names_a_line(text.substr(end))) hash_ends.insert(spliced.places[end - 1] + 1);
  };
  bool may_be_in_comment = false;
  for (size_t start = 0; start < text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    const size_t close = line.find("*/"), open = line.rfind("/*");
    look_for_hash(line);
    if (close != kNowhere && std::exchange(may_be_in_comment, false))
      look_for_hash(line.substr(close + 2));
    if (open != kNowhere) may_be_in_comment = line.find("*/", open + 2) == kNowhere;
    start += line.size() + 1;
  }

  std::string result;
  size_t copied = 0;
  for (const size_t end : hash_ends) {
    result.append(source.substr(copied, end - copied)).append("pragma ignored ");
    copied = end;
  }
  return result.append(source.substr(copied));
}

}  // namespace grader
