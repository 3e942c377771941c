#include "markdown/tex_to_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace grader {
namespace {

// clang-format off
constexpr auto kSymbols = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"times", "×"}, {"cdot", "·"}, {"div", "÷"}, {"pm", "±"}, {"approx", "≈"}, {"sim", "~"},
    {"le", "≤"}, {"leq", "≤"}, {"ge", "≥"}, {"geq", "≥"}, {"ne", "≠"}, {"neq", "≠"},
    {"lt", "<"}, {"gt", ">"}, {"ll", "≪"}, {"gg", "≫"}, {"equiv", "≡"}, {"propto", "∝"},
    {"to", "→"}, {"rightarrow", "→"}, {"leftarrow", "←"}, {"gets", "←"}, {"Rightarrow", "⇒"},
    {"implies", "⇒"}, {"iff", "⇔"}, {"mapsto", "↦"}, {"infty", "∞"}, {"in", "∈"}, {"mid", "|"},
    {"sum", "Σ"}, {"prod", "Π"}, {"int", "∫"}, {"partial", "∂"}, {"nabla", "∇"}, {"oplus", "⊕"},
    {"lceil", "⌈"}, {"rceil", "⌉"}, {"lfloor", "⌊"}, {"rfloor", "⌋"}, {"lvert", "|"},
    {"rvert", "|"}, {"lVert", "‖"}, {"rVert", "‖"}, {"|", "‖"}, {"top", "T"}, {"ell", "ℓ"},
    {"dots", "…"}, {"ldots", "…"}, {"cdots", "…"}, {"bmod", " mod "}, {"mod", " mod "},
    {"alpha", "α"}, {"beta", "β"}, {"gamma", "γ"}, {"delta", "δ"}, {"Delta", "Δ"},
    {"epsilon", "ε"}, {"varepsilon", "ε"}, {"theta", "θ"}, {"Theta", "Θ"}, {"lambda", "λ"},
    {"mu", "µ"}, {"pi", "π"}, {"rho", "ρ"}, {"sigma", "σ"}, {"Sigma", "Σ"}, {"tau", "τ"},
    {"phi", "φ"}, {"varphi", "φ"}, {"omega", "ω"}, {"Omega", "Ω"},
    {",", " "}, {";", " "}, {":", " "}, {"quad", "  "}, {"qquad", "    "}, {"\\", "; "},
    {"!", ""}, {"left", ""}, {"right", ""}, {"big", ""}, {"Big", ""}, {"bigl", ""}, {"bigr", ""},
    {"Bigl", ""}, {"Bigr", ""}, {"displaystyle", ""}, {"limits", ""}, {"text", ""},
    {"texttt", ""}, {"textrm", ""}, {"textit", ""}, {"textbf", ""}, {"mathrm", ""},
    {"mathit", ""}, {"mathbf", ""}, {"mathtt", ""}, {"mathsf", ""}, {"mathcal", ""},
    {"mathbb", ""}, {"boldsymbol", ""}, {"operatorname", ""}, {"underbrace", ""}, {"vec", ""},
});
// clang-format on

bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0; }

std::string bracketed(const std::string& text) {
  const bool is_number = text.find_first_not_of("0123456789.,") == std::string::npos;
  const bool is_name = !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
                       text.find_first_of(" +-/*(") == std::string::npos;
  return is_number || is_name ? text : "(" + text + ")";
}

std::string raised(const std::string& power) {
  constexpr std::array<std::string_view, 11> kRaised = {"⁰", "¹", "²", "³", "⁴", "⁵",
                                                        "⁶", "⁷", "⁸", "⁹", "⁻"};
  std::string text;
  for (const char c : power) {
    const size_t index = std::string_view("0123456789-").find(c);
    if (index == std::string_view::npos) return "^" + bracketed(power);
    text += kRaised[index];
  }
  return text;
}

class TexReader {
 public:
  explicit TexReader(std::string_view tex) : rest_(tex) {}

  std::string group() {
    std::string text;
    while (!rest_.empty() && rest_[0] != '}') text += item();
    take(1);
    return text;
  }

 private:
  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string argument() {
    take(rest_.find_first_not_of(' '));
    return item();
  }

  std::string item() {
    const std::string_view first = take(1);
    if (first == "{") return group();
    if (first == "\\") return command();
    if (first == "^") return raised(argument());
    if (first == "_") return "_" + bracketed(argument());
    return first == "&" || first == "~" ? " " : std::string(first);
  }

  std::string command() {
    const auto letters = std::ranges::find_if_not(rest_, is_letter) - rest_.begin();
    const std::string_view name = take(std::max<size_t>(letters, 1));
    if (name.ends_with("frac")) {
      const std::string top = bracketed(argument());
      return top + "/" + bracketed(argument());
    }
    if (name == "sqrt") return "√" + bracketed(argument());
    if (name == "pmod") return "(mod " + argument() + ")";
    if (name == "hat") return argument() + "\u0302";
    if (name == "bar") return argument() + "\u0304";
    if (name == "begin" || name == "end") {
      argument();
      return "";
    }
    const auto* symbol =
        std::ranges::find_if(kSymbols, [&](const auto& entry) { return entry.first == name; });
    return std::string(symbol == kSymbols.end() ? name : symbol->second);
  }

  std::string_view rest_;
};

}  // namespace

std::string tex_to_text(std::string_view tex) { return TexReader(tex).group(); }

}  // namespace grader
