// A parsed Markdown text whose maths was set aside first, so that `_`, `*` and `\` in it survive.
#pragma once

#include <cmark-gfm.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace grader::markdown {

struct Formula {
  std::string source;  // With its dollars.
  std::string tex;
  bool display = false;
};

using Tree = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

Tree parse_tree(std::string_view text);
std::string render_tree(cmark_node* node);
// Parents before children.
std::vector<cmark_node*> descendants(cmark_node* root);
std::string literal(cmark_node* node);

class Document {
 public:
  explicit Document(std::string_view text);

  [[nodiscard]] cmark_node* root() const { return tree_.get(); }
  // Text from the tree holds a marker for each formula. These replace the markers.
  [[nodiscard]] std::string with_formulas(
      std::string_view text, const std::function<std::string(const Formula&)>& render) const;
  [[nodiscard]] std::string as_written(std::string_view text) const;
  [[nodiscard]] std::string plain_text(cmark_node* node) const;

 private:
  std::string set_formulas_aside(std::string_view text);

  std::vector<Formula> formulas_;
  Tree tree_;
};

// Gives each heading of a page its own anchor, in order.
class Anchors {
 public:
  std::string next(std::string_view heading);

 private:
  std::map<std::string, int> uses_;
};

struct HtmlPiece {
  enum class Kind { kText, kTag, kComment };
  Kind kind = Kind::kText;
  std::string text;  // A tag's is what stands between its brackets.
};

// Any tag that is not on the short list of harmless ones counts as text.
std::vector<HtmlPiece> split_raw_html(std::string_view html);

}  // namespace grader::markdown
