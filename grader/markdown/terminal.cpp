// Markdown as wrapped text for a terminal.
#include <algorithm>

#include "markdown/document.h"
#include "markdown/markdown.h"
#include "markdown/tex_to_text.h"
#include "support/text.h"

namespace grader {
namespace {

using Lines = std::vector<std::string>;
using markdown::HtmlPiece;
using markdown::literal;

struct Style {
  std::string_view on, off;
};
constexpr Style kBold{"\x1b[1m", "\x1b[22m"};
constexpr Style kItalic{"\x1b[3m", "\x1b[23m"};
constexpr Style kCode{"\x1b[36m", "\x1b[39m"};

// Stands for a space at which a line must not be broken.
constexpr std::string_view kTie = "\x1f";
constexpr int kDeepestNesting = 40;

std::string tied(std::string_view text) { return replace_all(text, " ", kTie); }

Lines indented(Lines lines, const std::string& first, const std::string& later) {
  for (size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].empty()) lines[i].insert(0, i == 0 ? first : later);
  }
  return lines;
}

void append(Lines& lines, const Lines& more, bool after_gap) {
  if (after_gap && !lines.empty() && !more.empty()) lines.emplace_back();
  lines.insert(lines.end(), more.begin(), more.end());
}

std::vector<cmark_node*> children(cmark_node* parent) {
  std::vector<cmark_node*> nodes;
  for (cmark_node* n = cmark_node_first_child(parent); n != nullptr; n = cmark_node_next(n)) {
    nodes.push_back(n);
  }
  return nodes;
}

class TerminalWriter {
 public:
  TerminalWriter(std::string_view text, const TerminalOptions& options)
      : document_(text), options_(options) {}

  [[nodiscard]] std::string write() const {
    std::string text;
    for (const std::string& line : blocks(document_.root(), options_.width, 0)) text += line + "\n";
    return replace_all(text, kTie, " ");
  }

 private:
  [[nodiscard]] std::string styled(const std::string& text, Style style) const {
    return options_.colour ? std::string(style.on).append(text).append(style.off) : text;
  }

  [[nodiscard]] std::string prose(const std::string& text) const {
    return document_.with_formulas(printable(text), [](const markdown::Formula& formula) {
      const std::string plain = printable(tex_to_text(formula.tex));
      return formula.display ? "\n" + tied("    ") + plain + "\n" : tied(plain);
    });
  }

  [[nodiscard]] std::string inlines(cmark_node* parent, int depth) const {
    if (depth > kDeepestNesting) return printable(document_.plain_text(parent));
    std::string text;
    for (cmark_node* node : children(parent)) text += one_inline(node, depth + 1);
    return text;
  }

  [[nodiscard]] std::string one_inline(cmark_node* node, int depth) const {
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_TEXT:
        return prose(literal(node));
      case CMARK_NODE_SOFTBREAK:
        return " ";
      case CMARK_NODE_LINEBREAK:
        return "\n";
      case CMARK_NODE_CODE: {
        const std::string code = printable(document_.as_written(literal(node)));
        return options_.colour ? styled(tied(code), kCode) : "`" + tied(code) + "`";
      }
      case CMARK_NODE_EMPH:
        return styled(inlines(node, depth), kItalic);
      case CMARK_NODE_STRONG:
        return styled(inlines(node, depth), kBold);
      case CMARK_NODE_LINK: {
        const std::string url = printable(document_.as_written(cmark_node_get_url(node)));
        const std::string text = inlines(node, depth);
        return url.starts_with("http") && url != text ? text + " (" + url + ")" : text;
      }
      case CMARK_NODE_IMAGE:
        return "[Figure: " + inlines(node, depth) + "]";
      case CMARK_NODE_HTML_INLINE:
        return inline_html(literal(node));
      default:
        return inlines(node, depth);
    }
  }

  [[nodiscard]] std::string inline_html(const std::string& html) const {
    std::string text;
    for (const HtmlPiece& piece : markdown::split_raw_html(html)) {
      if (piece.kind == HtmlPiece::Kind::kText) text += prose(piece.text);
      if (piece.kind == HtmlPiece::Kind::kTag && piece.text.starts_with("br")) text += "\n";
      if (piece.kind == HtmlPiece::Kind::kTag && piece.text == "sup") text += "^";
    }
    return text;
  }

  [[nodiscard]] Lines block_html(const std::string& html, int width) const {
    std::string text;
    for (const HtmlPiece& piece : markdown::split_raw_html(html)) {
      if (piece.kind == HtmlPiece::Kind::kText) text += prose(piece.text);
      if (piece.kind != HtmlPiece::Kind::kTag) continue;
      if (piece.text == "summary") text += "▾ ";
      if (piece.text == "/summary") text += "\n";
    }
    return wrapped(text, width);
  }

  Lines blocks(cmark_node* parent, int width, int depth, bool tight = false) const {
    if (depth > kDeepestNesting) return wrapped(printable(document_.plain_text(parent)), width);
    Lines lines;
    for (cmark_node* node : children(parent)) {
      append(lines, block(node, width, depth + 1), !tight);
    }
    return lines;
  }

  Lines block(cmark_node* node, int width, int depth) const {
    if (std::string_view(cmark_node_get_type_string(node)) == "table") return table(node, width);
    switch (cmark_node_get_type(node)) {
      case CMARK_NODE_HEADING:
        return heading(node, width);
      case CMARK_NODE_CODE_BLOCK:
        return indented(split_lines(printable(literal(node))), "    ", "    ");
      case CMARK_NODE_BLOCK_QUOTE:
        return indented(blocks(node, width - 2, depth), "│ ", "│ ");
      case CMARK_NODE_LIST:
        return list(node, width, depth);
      case CMARK_NODE_THEMATIC_BREAK:
        return {std::string(std::max(width, 3), '-')};
      case CMARK_NODE_HTML_BLOCK:
        return block_html(literal(node), width);
      default:
        return wrapped(inlines(node, depth), width);
    }
  }

  Lines heading(cmark_node* node, int width) const {
    Lines lines = wrapped(styled(inlines(node, 0), kBold), width);
    const int level = cmark_node_get_heading_level(node);
    if (level <= 2 && !lines.empty())
      lines.emplace_back(visible_width(lines[0]), level == 1 ? '=' : '-');
    return lines;
  }

  Lines list(cmark_node* node, int width, int depth) const {
    const bool numbered = cmark_node_get_list_type(node) == CMARK_ORDERED_LIST;
    const bool tight = cmark_node_get_list_tight(node) != 0;
    int number = cmark_node_get_list_start(node);
    Lines lines;
    for (cmark_node* item : children(node)) {
      const std::string bullet = numbered ? std::to_string(number++) + ". " : "- ";
      const Lines body = blocks(item, width - visible_width(bullet), depth, tight);
      append(lines, indented(body, bullet, std::string(bullet.size(), ' ')), !tight);
    }
    return lines;
  }

  Lines table(cmark_node* node, int width) const {
    constexpr int kGap = 2;
    constexpr int kNarrowest = 12;
    std::vector<Lines> rows;
    std::vector<int> widths;
    for (cmark_node* row : children(node)) {
      Lines& cells = rows.emplace_back();
      for (cmark_node* cell : children(row)) cells.push_back(inlines(cell, 0));
      widths.resize(std::max(widths.size(), cells.size()));
      for (size_t i = 0; i < cells.size(); ++i)
        widths[i] = std::max(widths[i], visible_width(cells[i]));
    }
    int excess = -kGap - width;
    for (const int column : widths) excess += column + kGap;
    for (; excess > 0; --excess) {
      int& widest = *std::max_element(widths.begin(), widths.end());
      if (widest <= kNarrowest) break;
      --widest;
    }
    Lines rule;
    for (const int column : widths) rule.emplace_back(column, '-');
    rows.insert(rows.begin() + 1, rule);

    Lines lines;
    for (const Lines& cells : rows) {
      Lines row;
      int start = 0;
      for (size_t i = 0; i < cells.size(); start += widths[i++] + kGap) {
        const Lines cell = wrapped(cells[i], widths[i]);
        row.resize(std::max(row.size(), cell.size()));
        for (size_t j = 0; j < cell.size(); ++j) {
          row[j]
              .append(std::max(start - visible_width(row[j]), i == 0 ? 0 : 1), ' ')
              .append(cell[j]);
        }
      }
      append(lines, row, false);
    }
    return lines;
  }

  markdown::Document document_;
  TerminalOptions options_;
};

}  // namespace

std::string markdown_to_terminal(std::string_view markdown, const TerminalOptions& options) {
  return TerminalWriter(markdown, options).write();
}

}  // namespace grader
