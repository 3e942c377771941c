#include "web/highlight.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "support/text.h"

namespace grader::web {
namespace {

constexpr std::string_view kKeywords =
    " alignas asm auto break case class const constexpr continue decltype default delete do else "
    "enum explicit extern false for if inline namespace new nullptr operator override private "
    "public "
    "reinterpret_cast return sizeof static static_assert static_cast struct switch template this "
    "true "
    "typedef typename using virtual volatile while __global__ __device__ __host__ __shared__ "
    "__constant__ __managed__ __restrict__ __forceinline__ __noinline__ __launch_bounds__ ";
constexpr std::string_view kTypes =
    " bool char dim3 double float float2 float4 half int int2 int4 long short signed size_t "
    "unsigned void ";
constexpr std::string_view kBuiltIns = " threadIdx blockIdx blockDim gridDim warpSize ";

struct Span {
  size_t length = 1;
  std::string_view style;
};

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t string_length(std::string_view rest) {
  size_t i = 1;
  while (i < rest.size() && rest[i] != rest[0] && rest[i] != '\n') i += rest[i] == '\\' ? 2 : 1;
  return std::min(i + 1, rest.size());
}

Span next_span(std::string_view rest) {
  const auto until = [&](std::string_view end) { return std::min(rest.find(end, 2), rest.size()); };
  if (rest.starts_with("//")) return {until("\n"), "cm-comment"};
  if (rest.starts_with("/*")) return {std::min(until("*/") + 2, rest.size()), "cm-comment"};
  if (rest[0] == '#') return {until("\n"), "cm-meta"};
  if (rest[0] == '"' || rest[0] == '\'') return {string_length(rest), "cm-string"};
  if (!is_word(rest[0])) return {};
  const bool is_number = rest[0] <= '9';
  size_t length = 0;
  while (length < rest.size() &&
         (is_word(rest[length]) || (is_number && (rest[length] == '.' || rest[length] == '\''))))
    ++length;
  if (is_number) return {length, "cm-number"};
  const std::string word = fmt::format(" {} ", rest.substr(0, length));
  const auto among = [&](std::string_view words) {
    return words.find(word) != std::string_view::npos;
  };
  return {length, among(kKeywords)   ? "cm-keyword"
                  : among(kTypes)    ? "cm-type"
                  : among(kBuiltIns) ? "cm-builtin"
                                     : ""};
}

}  // namespace

std::vector<Html> highlighted_lines(std::string_view code) {
  const std::string clean = printable(code);
  std::vector<Html> lines(1);
  for (std::string_view rest = clean; !rest.empty();) {
    auto [length, style] = next_span(rest);
    // Half of a UTF-8 character would be misread when it is escaped.
    while (length < rest.size() && (rest[length] & 0xC0) == 0x80) ++length;
    bool first = true;
    for (const std::string& piece : split(rest.substr(0, length), '\n')) {
      if (!std::exchange(first, false)) lines.emplace_back();
      lines.back() += style.empty() || piece.empty()
                          ? html("{}", piece)
                          : html(R"(<span class="{}">{}</span>)", style, piece);
    }
    rest.remove_prefix(length);
  }
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

Html highlighted(std::string_view code) {
  Html whole;
  const char* separator = "";
  for (const Html& line : highlighted_lines(code))
    whole += html("{}{}", std::exchange(separator, "\n"), line);
  return whole;
}

}  // namespace grader::web
