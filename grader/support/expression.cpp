#include "support/expression.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "support/error.h"
#include "support/text.h"

namespace grader {
namespace {

constexpr size_t kLongestExpression = 1000;

struct Function {
  std::string_view name;
  double (*of_one)(double) = nullptr;
  double (*of_two)(double, double) = nullptr;
};

// So that 0.1 * 30 does not round up to 4.
double settled(double x) { return std::abs(x - std::round(x)) < 1e-9 ? std::round(x) : x; }
double log_two(double x) { return std::log2(x); }

// A name comes before any that is its beginning.
constexpr std::array<Function, 12> kFunctions = {{
    {"ceil", [](double x) { return std::ceil(settled(x)); }},
    {"floor", [](double x) { return std::floor(settled(x)); }},
    {"round", [](double x) { return std::round(x); }},
    {"sqrt", [](double x) { return std::sqrt(x); }},
    {"abs", [](double x) { return std::abs(x); }},
    {"log2", log_two},
    {"log_2", log_two},
    {"log", log_two},
    {"lg", log_two},
    {"min", nullptr, [](double a, double b) { return std::min(a, b); }},
    {"max", nullptr, [](double a, double b) { return std::max(a, b); }},
    {"gcd", nullptr,
     [](double a, double b) {
       return static_cast<double>(std::gcd(std::llround(a), std::llround(b)));
     }},
}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) != 0 || c == '_'; }
double truth(bool condition) { return condition ? 1 : 0; }

// The arithmetic that both notations share.
class ArithmeticReader {
 public:
  explicit ArithmeticReader(std::string_view text) : rest_(text) {}
  virtual ~ArithmeticReader() = default;

  double whole() {
    if (rest_.size() > kLongestExpression) throw Error("it is too long to be an expression");
    const double value = expression();
    if (peek() != '\0' || !rest_.empty()) fail();
    return value;
  }

 protected:
  virtual double expression() = 0;
  virtual double product() = 0;
  virtual double named() = 0;

  char peek() {
    rest_ = trim(rest_);
    return rest_.empty() ? '\0' : rest_[0];
  }

  bool accept(std::string_view token) {
    peek();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (accept(token)) return;
    if (rest_.empty()) throw Error(fmt::format("a '{}' is missing at the end", token));
    fail();
  }

  [[noreturn]] void fail() const {
    if (rest_.empty()) throw Error("it ends where a number should follow");
    throw Error(fmt::format("'{}' makes no sense where it stands",
                            printable(rest_.substr(0, rest_.find(' ')))));
  }

  double sum() { return sum_from(product()); }

  double sum_from(double left) {
    if (accept("+")) return sum_from(left + product());
    if (accept("-")) return sum_from(left - product());
    return left;
  }

  double power() {
    if (accept("-")) return -power();
    if (accept("+")) return power();
    const double base = primary();
    return accept("^") || accept("**") ? std::pow(base, power()) : base;
  }

  double call(const Function& function) {
    if (function.of_one != nullptr) return function.of_one(primary());
    expect("(");
    double value = expression();
    while (accept(",")) value = function.of_two(value, expression());
    expect(")");
    return value;
  }

  std::string_view rest_;

 private:
  double primary() {
    if (accept("(")) {
      const double value = expression();
      expect(")");
      return value;
    }
    if (is_letter(peek())) return named();
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc()) fail();
    rest_.remove_prefix(end - rest_.data());
    return value;
  }
};

class AuthoredReader final : public ArithmeticReader {
 public:
  AuthoredReader(std::string_view text, const Lookup& lookup)
      : ArithmeticReader(text), lookup_(lookup) {}

 private:
  double expression() override {
    double condition = conjunction();
    while (accept("||")) condition = truth(conjunction() != 0 || condition != 0);
    if (!accept("?")) return condition;
    const double if_true = expression();
    expect(":");
    const double if_false = expression();
    return condition != 0 ? if_true : if_false;
  }

  double conjunction() {
    double value = comparison();
    while (accept("&&")) value = truth(comparison() != 0 && value != 0);
    return value;
  }

  double comparison() {
    const double left = negation();
    if (accept("==")) return truth(left == negation());
    if (accept("!=")) return truth(left != negation());
    if (accept("<=")) return truth(left <= negation());
    if (accept(">=")) return truth(left >= negation());
    if (accept("<")) return truth(left < negation());
    if (accept(">")) return truth(left > negation());
    return left;
  }

  double negation() { return accept("!") ? truth(power() == 0) : sum(); }

  double product() override { return product_from(power()); }

  double product_from(double left) {
    if (accept("*")) return product_from(left * power());
    if (accept("/")) return product_from(left / power());
    if (accept("%")) return product_from(std::fmod(left, power()));
    return left;
  }

  double named() override {
    const auto* end = std::ranges::find_if(
        rest_, [](char c) { return !is_letter(c) && !is_digit(c) && c != '.'; });
    const std::string name(rest_.begin(), end);
    rest_.remove_prefix(name.size());
    for (const Function& function : kFunctions) {
      if (function.name == name && peek() == '(') return call(function);
    }
    const std::optional<double> value = lookup_ ? lookup_(name) : std::nullopt;
    if (!value) throw Error(fmt::format("'{}' is not defined", name));
    return *value;
  }

  const Lookup& lookup_;
};

class TypedReader final : public ArithmeticReader {
 public:
  TypedReader(std::string_view text, const std::vector<Variable>& variables, Juxtaposition order)
      : ArithmeticReader(text), variables_(variables), order_(order) {}

 private:
  double expression() override { return sum(); }
  double product() override { return product_from(operand()); }

  double product_from(double left) {
    if (accept_times() || at_juxtaposed()) return product_from(left * operand());
    if (accept("/") || accept(":")) return product_from(left / operand());
    return left;
  }

  double operand() {
    double value = percentage();
    while (order_ == Juxtaposition::kBeforeDivision && at_juxtaposed()) value *= percentage();
    return value;
  }

  double percentage() {
    const double value = power();
    return accept("%") ? value / 100 : value;
  }

  bool at_times_letter() { return peek() == 'x' && variable_ahead() == nullptr; }
  bool accept_times() { return accept("*") || (at_times_letter() && accept("x")); }
  bool at_juxtaposed() { return peek() == '(' || (is_letter(peek()) && !at_times_letter()); }

  [[nodiscard]] const Variable* variable_ahead() const {
    const Variable* longest = nullptr;
    for (const Variable& variable : variables_) {
      if (!rest_.starts_with(lower_case(variable.name))) continue;
      if (longest == nullptr || variable.name.size() > longest->name.size()) longest = &variable;
    }
    return longest;
  }

  double named() override {
    for (const Function& function : kFunctions) {
      if (accept(function.name)) return call(function);
    }
    if (const Variable* variable = variable_ahead()) {
      rest_.remove_prefix(variable->name.size());
      return variable->value;
    }
    const std::string word(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    std::vector<std::string> names;
    for (const Variable& variable : variables_) names.push_back(variable.name);
    throw Error(names.empty()
                    ? fmt::format("'{}' is not a number", word)
                    : fmt::format("it has '{}', and may use only {}", word, join(names, ", ")));
  }

  const std::vector<Variable>& variables_;
  Juxtaposition order_;
};

}  // namespace

double evaluate(std::string_view expression, const Lookup& lookup) {
  return AuthoredReader(expression, lookup).whole();
}

double evaluate_typed(std::string_view expression, const std::vector<Variable>& variables,
                      Juxtaposition juxtaposition) {
  return TypedReader(lower_case(expression), variables, juxtaposition).whole();
}

std::string number_text(double value) {
  if (value == 0) return "0";
  const bool in_full = std::abs(value) >= 1000 && std::abs(value) < 1e15;
  return in_full ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

}  // namespace grader
