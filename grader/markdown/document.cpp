#include "markdown/document.h"

#include <cmark-gfm-extension_api.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "markdown/markdown.h"
#include "markdown/tex_to_text.h"
#include "support/ranges.h"
#include "support/text.h"

// Its header needs a config.h, which conda-forge's package leaves out.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace grader::markdown {
namespace {

// Private-use characters, which mean nothing to Markdown.
constexpr std::string_view kMarkerStart = "\uE000";
constexpr std::string_view kMarkerEnd = "\uE001";
constexpr size_t kLongestFormula = 4000;

bool is_space(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }

std::vector<bool> lines_of_code(std::string_view text) {
  std::vector<bool> is_code(std::count(text.begin(), text.end(), '\n') + 2);
  const Tree tree = parse_tree(text);
  for (cmark_node* node : descendants(tree.get())) {
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK) continue;
    const size_t last = std::min<size_t>(cmark_node_get_end_line(node), is_code.size() - 1);
    for (size_t line = cmark_node_get_start_line(node); line <= last; ++line) is_code[line] = true;
  }
  return is_code;
}

// The length of the formula that `text` starts with, or 0. As in Pandoc, single dollars must hug
// their contents, so that "$5 or $6" is money.
size_t formula_length(std::string_view text) {
  text = text.substr(0, kLongestFormula);
  const std::string_view fence = text.starts_with("$$") ? "$$" : "$";
  const bool display = fence.size() == 2;
  if (!display && (text.size() < 2 || is_space(text[1]))) return 0;
  for (size_t i = fence.size(); i < text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    if (rest[0] == '`' || rest.starts_with("\n\n")) return 0;
    if (rest[0] == '\\') {
      ++i;
    } else if (rest.starts_with(fence)) {
      const bool before_digit = rest.size() > 1 && rest[1] >= '0' && rest[1] <= '9';
      if (!display && (is_space(text[i - 1]) || before_digit)) return 0;
      return i == fence.size() ? 0 : i + fence.size();
    }
  }
  return 0;
}

// Joins lines, without the indentation and quotation marks of the block around them.
std::string on_one_line(std::string_view tex) {
  std::string line;
  for (size_t i = 0; i < tex.size(); ++i) {
    line += tex[i] == '\n' ? ' ' : tex[i];
    if (tex[i] == '\n') i = std::min(tex.find_first_not_of(" >", i + 1), tex.size()) - 1;
  }
  line.erase(0, line.find_first_not_of(' '));
  line.erase(line.find_last_not_of(' ') + 1);
  return line;
}

std::string with_plain_line_ends(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

bool is_harmless_tag(std::string_view tag) {
  constexpr std::array<std::string_view, 14> kTags = {
      "details", "details open", "summary", "sub",  "sup", "kbd", "b",
      "i",       "em",           "strong",  "code", "br",  "br/", "br /"};
  if (tag.starts_with('/')) tag.remove_prefix(1);
  return includes(kTags, tag);
}

}  // namespace

Tree parse_tree(std::string_view text) {
  static std::once_flag registered;
  std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_VALIDATE_UTF8), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

std::string render_tree(cmark_node* node) {
  const std::unique_ptr<char, decltype(&std::free)> html(
      cmark_render_html(node, CMARK_OPT_UNSAFE, nullptr), std::free);
  return html.get();
}

std::vector<cmark_node*> descendants(cmark_node* root) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root),
                                                                     cmark_iter_free);
  std::vector<cmark_node*> nodes;
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

std::string literal(cmark_node* node) {
  const char* text = cmark_node_get_literal(node);
  return text == nullptr ? "" : text;
}

Document::Document(std::string_view text)
    : tree_(parse_tree(set_formulas_aside(with_plain_line_ends(text)))) {}

std::string Document::set_formulas_aside(std::string_view text) {
  if (text.find('$') == kNowhere) return std::string(text);
  const std::vector<bool> is_code = lines_of_code(text);
  std::string marked;
  size_t line = 1;
  size_t swallowed_lines = 0;
  while (!text.empty()) {
    const size_t length = text[0] == '$' && !is_code[line] ? formula_length(text) : 0;
    const bool is_escape = text.starts_with("\\$") || text.starts_with("\\\\");
    const std::string_view piece = text.substr(0, length > 0 ? length : is_escape ? 2 : 1);
    const size_t line_ends = std::count(piece.begin(), piece.end(), '\n');
    if (length > 0) {
      const size_t fence = piece.starts_with("$$") ? 2 : 1;
      marked.append(kMarkerStart).append(std::to_string(formulas_.size())).append(kMarkerEnd);
      formulas_.push_back(
          {std::string(piece), on_one_line(piece.substr(fence, length - 2 * fence)), fence == 2});
      swallowed_lines += line_ends;
    } else {
      // Later lines keep their numbers.
      if (text.starts_with("\n\n")) marked.append(std::exchange(swallowed_lines, 0), '\n');
      marked += piece;
    }
    line += line_ends;
    text.remove_prefix(piece.size());
  }
  return marked;
}

std::string Document::with_formulas(
    std::string_view text, const std::function<std::string(const Formula&)>& render) const {
  std::string out;
  for (size_t at = text.find(kMarkerStart); at != kNowhere; at = text.find(kMarkerStart)) {
    out += text.substr(0, at);
    text.remove_prefix(at + kMarkerStart.size());
    size_t index = formulas_.size();
    const char* end = std::from_chars(text.data(), text.data() + text.size(), index).ptr;
    const std::string_view rest = text.substr(end - text.data());
    if (index < formulas_.size() && rest.starts_with(kMarkerEnd)) {
      out += render(formulas_[index]);
      text = rest.substr(kMarkerEnd.size());
    }
  }
  return out.append(text);
}

std::string Document::as_written(std::string_view text) const {
  return with_formulas(text, [](const Formula& formula) { return formula.source; });
}

std::string Document::plain_text(cmark_node* node) const {
  std::string text;
  for (cmark_node* part : descendants(node)) {
    const cmark_node_type type = cmark_node_get_type(part);
    if (type == CMARK_NODE_TEXT) {
      text += with_formulas(literal(part), [](const Formula& f) { return tex_to_text(f.tex); });
    } else if (type == CMARK_NODE_CODE) {
      text += as_written(literal(part));
    } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK ||
               ((type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK && !text.empty())) {
      text += ' ';
    }
  }
  return text;
}

std::string Anchors::next(std::string_view heading) {
  const std::string anchor = heading_anchor(heading);
  const int earlier = uses_[anchor]++;
  return earlier == 0 ? anchor : anchor + "-" + std::to_string(earlier);
}

std::vector<HtmlPiece> split_raw_html(std::string_view html) {
  constexpr size_t kLongestTag = 16;
  std::vector<HtmlPiece> pieces;
  while (!html.empty()) {
    const size_t tag_end = html[0] == '<' ? html.substr(0, kLongestTag).find('>') : kNowhere;
    if (html.starts_with("<!--")) {
      const size_t end = std::min(html.find("-->", 4), html.size());
      pieces.push_back({HtmlPiece::Kind::kComment, on_one_line(html.substr(4, end - 4))});
      html.remove_prefix(std::min(end + 3, html.size()));
    } else if (tag_end != kNowhere && is_harmless_tag(html.substr(1, tag_end - 1))) {
      pieces.push_back({HtmlPiece::Kind::kTag, std::string(html.substr(1, tag_end - 1))});
      html.remove_prefix(tag_end + 1);
    } else {
      if (pieces.empty() || pieces.back().kind != HtmlPiece::Kind::kText) pieces.emplace_back();
      pieces.back().text += html[0];
      html.remove_prefix(1);
    }
  }
  return pieces;
}

}  // namespace grader::markdown
