#include "web/highlight.h"

#include <fmt/format.h>

#include <utility>

#include "support/cpp_lexer.h"
#include "support/text.h"

namespace grader::web {
namespace {

constexpr std::string_view kKeywords =
    " alignas asm auto break case class const constexpr continue decltype default delete do else "
    "enum explicit extern false for if inline namespace new nullptr operator override private "
    "public reinterpret_cast return sizeof static static_assert static_cast struct switch template "
    "this true typedef typename using virtual volatile while __global__ __device__ __host__ "
    "__shared__ __constant__ __managed__ __restrict__ __forceinline__ __noinline__ "
    "__launch_bounds__ ";
constexpr std::string_view kTypes =
    " bool char dim3 double float float2 float4 half int int2 int4 long short signed size_t "
    "unsigned void ";
constexpr std::string_view kBuiltIns = " threadIdx blockIdx blockDim gridDim warpSize ";

std::string_view style_of(const CppToken& token) {
  using enum CppToken::Kind;
  if (token.kind == kComment) return "cm-comment";
  if (token.in_directive) return "cm-meta";
  if (token.kind == kLiteral || token.kind == kUnclosedLiteral) return "cm-string";
  if (token.kind != kIdentifier) return token.kind == kNumber ? "cm-number" : "";
  const auto among = [word = fmt::format(" {} ", token.text)](std::string_view words) {
    return words.find(word) != kNowhere;
  };
  if (among(kKeywords)) return "cm-keyword";
  return among(kTypes) ? "cm-type" : among(kBuiltIns) ? "cm-builtin" : "";
}

}  // namespace

std::vector<Html> highlighted_lines(std::string_view code) {
  const std::string clean = printable(code);
  std::vector<Html> lines(1);
  for (const CppToken& token : cpp_tokens(clean)) {
    const std::string_view style = style_of(token);
    bool first = true;
    for (const std::string& piece : split(token.text, '\n')) {
      if (!std::exchange(first, false)) lines.emplace_back();
      lines.back() += style.empty() || piece.empty()
                          ? html("{}", piece)
                          : html(R"(<span class="{}">{}</span>)", style, piece);
    }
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
