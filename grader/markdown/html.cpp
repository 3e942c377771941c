// Markdown as HTML that is safe to show, whoever wrote it.
#include "markdown/document.h"
#include "markdown/markdown.h"
#include "markdown/tex_to_text.h"
#include "support/text.h"

namespace grader {
namespace {

using markdown::HtmlPiece;
using markdown::literal;
using markdown::Tree;

bool is_safe_address(std::string_view address, bool is_image) {
  const std::string url = lower_case(address);
  const size_t end = url.find_first_of(":/?#");
  if (end == std::string::npos || url[end] != ':') return true;
  const std::string scheme = url.substr(0, end);
  return scheme == "http" || scheme == "https" || scheme == "mailto" ||
         (is_image && url.starts_with("data:image/"));
}

class HtmlWriter {
 public:
  HtmlWriter(std::string_view text, const HtmlOptions& options)
      : document_(text), options_(options) {}

  Html write() {
    prepare(document_.root(), /*within_raw_html=*/false);
    if (options_.heading_ids) name_headings();
    const auto maths = [&](const markdown::Formula& formula) { return maths_span(formula).str(); };
    return Html::trusted(document_.with_formulas(markdown::render_tree(document_.root()), maths));
  }

 private:
  [[nodiscard]] Html maths_span(const markdown::Formula& formula) const {
    return html(R"(<span class="math{}"{}>{}</span>)", formula.display ? " display" : "",
                html_if(options_.readable_maths, R"( data-tex="{}")", formula.tex),
                options_.readable_maths ? tex_to_text(formula.tex) : formula.tex);
  }

  // The tree is rendered with its raw HTML, so everything that could do harm is mended here.
  void prepare(cmark_node* root, bool within_raw_html) {
    for (cmark_node* node : markdown::descendants(root)) {
      const cmark_node_type type = cmark_node_get_type(node);
      if (type == CMARK_NODE_CODE) {
        show_as_written(node);
      } else if (type == CMARK_NODE_CODE_BLOCK) {
        prepare_code_block(node);
      } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
        prepare_link(node, type == CMARK_NODE_IMAGE);
      } else if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE) {
        const bool has_markdown = type == CMARK_NODE_HTML_BLOCK && !within_raw_html;
        cmark_node_set_literal(node, sanitised(literal(node), has_markdown).str().c_str());
      }
    }
  }

  void show_as_written(cmark_node* node) const {
    cmark_node_set_literal(node, document_.as_written(literal(node)).c_str());
  }

  void replace_with_html(cmark_node* node, const std::string& html) {
    cmark_node* block = cmark_node_new(CMARK_NODE_HTML_BLOCK);
    cmark_node_set_literal(block, html.c_str());
    cmark_node_replace(node, block);
    removed_.emplace_back(node, cmark_node_free);
  }

  void prepare_code_block(cmark_node* node) {
    show_as_written(node);
    const CodeBlock block{document_.as_written(cmark_node_get_fence_info(node)), literal(node),
                          cmark_node_get_start_line(node)};
    cmark_node_set_fence_info(node, block.info.c_str());
    if (!options_.render_code) return;
    if (const auto code = options_.render_code(block)) replace_with_html(node, code->str());
  }

  void prepare_link(cmark_node* node, bool is_image) {
    std::string url = document_.as_written(cmark_node_get_url(node));
    if (!is_safe_address(url, is_image)) {
      url.clear();
    } else if (options_.rewrite_link) {
      url = options_.rewrite_link(url, is_image);
    }
    if (url.empty()) {
      while (cmark_node* child = cmark_node_first_child(node)) {
        if (cmark_node_insert_before(node, child) == 0) break;
      }
      cmark_node_unlink(node);
      removed_.emplace_back(node, cmark_node_free);
      return;
    }
    cmark_node_set_url(node, url.c_str());
    cmark_node_set_title(node, document_.as_written(cmark_node_get_title(node)).c_str());
    if (is_image) {  // Its text becomes an attribute.
      for (cmark_node* part : markdown::descendants(node)) show_as_written(part);
    }
  }

  Html sanitised(const std::string& raw, bool has_markdown) {
    Html safe;
    for (const HtmlPiece& piece : markdown::split_raw_html(raw)) {
      if (piece.kind == HtmlPiece::Kind::kTag) {
        safe += html("<{}>", piece.text);
      } else if (piece.kind == HtmlPiece::Kind::kText) {
        safe += has_markdown ? Html::trusted(between_tags(piece.text)) : html("{}", piece.text);
      } else if (options_.render_comment) {
        safe += options_.render_comment(document_.as_written(piece.text)).value_or(Html());
      }
    }
    return safe;
  }

  // Authors expect `code` and *emphasis* to work in a <summary>.
  std::string between_tags(const std::string& text) {
    const Tree tree = markdown::parse_tree(text);
    prepare(tree.get(), /*within_raw_html=*/true);
    std::string html = markdown::render_tree(tree.get());
    if (!html.starts_with("<p>") || html.find("</p>") != html.size() - 5) return html;
    return (text.starts_with(' ') ? " " : "") + html.substr(3, html.size() - 8) +
           (text.ends_with(' ') ? " " : "");
  }

  void name_headings() {
    markdown::Anchors anchors;
    for (cmark_node* node : markdown::descendants(document_.root())) {
      if (cmark_node_get_type(node) != CMARK_NODE_HEADING) continue;
      const Html id = html(R"( id="{}")", anchors.next(document_.plain_text(node)));
      replace_with_html(node, markdown::render_tree(node).insert(3, id.str()));
    }
  }

  markdown::Document document_;
  const HtmlOptions& options_;
  std::vector<Tree> removed_;  // Kept while a walk may still come to them.
};

}  // namespace

Html markdown_to_html(std::string_view markdown, const HtmlOptions& options) {
  return HtmlWriter(markdown, options).write();
}

bool has_maths(const Html& markup) { return markup.str().find(R"(<span class="math)") != kNowhere; }

}  // namespace grader
