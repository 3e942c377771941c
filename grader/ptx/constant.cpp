#include "ptx/constant.h"

#include <fmt/format.h>

#include <bit>
#include <optional>
#include <utility>

#include "support/text.h"

namespace grader::ptx {
namespace {

using enum Constant::Kind;

constexpr int kDeepestExpression = 64;
constexpr uint64_t kWarpSize = 32;

Constant truth(bool holds) { return {kSigned, holds ? 1U : 0U}; }
Constant real(double value) { return {kDouble, std::bit_cast<uint64_t>(value)}; }

std::optional<Constant> read_literal(std::string_view text) {
  const auto read = [](Constant::Kind kind, std::string_view digits,
                       int base) -> std::optional<Constant> {
    const auto bits = parse_number<uint64_t>(digits, base);
    if (!bits) return std::nullopt;
    return Constant{kind == kSigned && *bits > INT64_MAX ? kUnsigned : kind, *bits};
  };
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  if (prefix == 'f' && text.size() == 10) return read(kSingle, text.substr(2), 16);
  if (prefix == 'd' && text.size() == 18) return read(kDouble, text.substr(2), 16);
  const Constant::Kind integer = text.back() == 'U' ? kUnsigned : kSigned;
  if (integer == kUnsigned) text.remove_suffix(1);
  if (prefix == 'x') return read(integer, text.substr(2), 16);
  if (prefix == 'b') return read(integer, text.substr(2), 2);
  if (text.find_first_of(".eE") == std::string_view::npos) {
    return read(integer, text, text[0] == '0' ? 8 : 10);
  }
  const auto value = parse_number<double>(text);
  if (!value) return std::nullopt;
  return real(*value);
}

Constant parse_literal(Lexer& lexer) {
  const auto literal =
      lexer.at(Token::Kind::kNumber) ? read_literal(lexer.peek().text) : std::nullopt;
  if (!literal) lexer.fail_expecting("a number");
  lexer.take();
  return *literal;
}

uint64_t integer_of(const Lexer& lexer, Constant constant) {
  if (!constant.is_integer()) lexer.fail("an integer is needed here");
  return constant.bits;
}

// As in C; 0 for a token that is no binary operator.
int precedence_of(const Token& token) {
  static constexpr std::pair<std::string_view, int> kOperators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  if (token.kind != Token::Kind::kPunctuation) return 0;
  for (const auto& [text, precedence] : kOperators) {
    if (text == token.text) return precedence;
  }
  return 0;
}

template <class T>
std::optional<Constant> compare(std::string_view operation, T a, T b) {
  if (operation == "==") return truth(a == b);
  if (operation == "!=") return truth(a != b);
  if (operation == "<") return truth(a < b);
  if (operation == ">") return truth(a > b);
  if (operation == "<=") return truth(a <= b);
  if (operation == ">=") return truth(a >= b);
  return std::nullopt;
}

Constant apply_to_reals(const Lexer& lexer, std::string_view operation, double a, double b) {
  if (const auto compared = compare(operation, a, b)) return *compared;
  if (operation == "+") return real(a + b);
  if (operation == "-") return real(a - b);
  if (operation == "*") return real(a * b);
  if (operation != "/") lexer.fail(fmt::format("'{}' needs integers", operation));
  return real(a / b);
}

Constant apply(const Lexer& lexer, std::string_view operation, Constant left, Constant right) {
  if (left.kind == kDouble && right.kind == kDouble) {
    return apply_to_reals(lexer, operation, std::bit_cast<double>(left.bits),
                          std::bit_cast<double>(right.bits));
  }
  const uint64_t a = integer_of(lexer, left), b = integer_of(lexer, right);
  const auto signed_a = static_cast<int64_t>(a), signed_b = static_cast<int64_t>(b);
  const bool with_sign = left.kind == kSigned && right.kind == kSigned;
  const Constant::Kind kind = with_sign ? kSigned : kUnsigned;
  const auto compared =
      with_sign ? compare(operation, signed_a, signed_b) : compare(operation, a, b);
  if (compared) return *compared;
  if (operation == "||") return truth(a != 0 || b != 0);
  if (operation == "&&") return truth(a != 0 && b != 0);
  if (operation == "|") return {kind, a | b};
  if (operation == "^") return {kind, a ^ b};
  if (operation == "&") return {kind, a & b};
  if (operation == "+") return {kind, a + b};
  if (operation == "-") return {kind, a - b};
  if (operation == "*") return {kind, a * b};
  if (operation == "<<") return {left.kind, a << b % 64};
  if (operation == ">>")
    return {left.kind, left.kind == kSigned ? signed_a >> b % 64 : a >> b % 64};
  if (b == 0) lexer.fail("a constant is divided by zero");
  if (operation == "%") return {kSigned, a % b};
  if (!with_sign) return {kind, a / b};
  return {kind, signed_b == -1 ? -a : signed_a / signed_b};
}

Constant parse_conditional(Lexer& lexer, int depth);
Constant parse_unary(Lexer& lexer, int depth);

// From after "(": a cast, or an expression in parentheses.
Constant parse_parenthesised(Lexer& lexer, int depth) {
  if (const bool with_sign = lexer.accept_dotted("s64"); with_sign || lexer.accept_dotted("u64")) {
    lexer.expect(')');
    return {with_sign ? kSigned : kUnsigned, integer_of(lexer, parse_unary(lexer, depth))};
  }
  const Constant value = parse_conditional(lexer, depth);
  lexer.expect(')');
  return value;
}

Constant parse_unary(Lexer& lexer, int depth) {
  if (depth > kDeepestExpression) lexer.fail("an expression is nested too deeply");
  if (lexer.accept('+')) return parse_unary(lexer, depth + 1);
  if (lexer.accept('!')) return truth(integer_of(lexer, parse_unary(lexer, depth + 1)) == 0);
  if (lexer.accept('~')) return {kUnsigned, ~integer_of(lexer, parse_unary(lexer, depth + 1))};
  if (lexer.accept('-')) {
    const Constant value = parse_unary(lexer, depth + 1);
    if (value.is_integer()) return {value.kind, -value.bits};
    return {value.kind, value.bits ^ (uint64_t{1} << (value.kind == kSingle ? 31 : 63))};
  }
  if (lexer.accept('(')) return parse_parenthesised(lexer, depth + 1);
  if (lexer.peek().text != "WARP_SZ") return parse_literal(lexer);
  lexer.take();
  return {kSigned, kWarpSize};
}

Constant parse_binary(Lexer& lexer, int weakest, int depth) {
  Constant left = parse_unary(lexer, depth);
  for (int precedence = 0; (precedence = precedence_of(lexer.peek())) >= weakest;) {
    const std::string_view operation = lexer.take().text;
    left = apply(lexer, operation, left, parse_binary(lexer, precedence + 1, depth + 1));
  }
  return left;
}

Constant parse_conditional(Lexer& lexer, int depth) {
  const Constant condition = parse_binary(lexer, 1, depth);
  if (!lexer.accept('?')) return condition;
  const Constant first = parse_conditional(lexer, depth + 1);
  lexer.expect(':');
  const Constant second = parse_conditional(lexer, depth + 1);
  if (first.is_integer() != second.is_integer()) lexer.fail("'?' mixes an integer and a float");
  Constant chosen = integer_of(lexer, condition) != 0 ? first : second;
  if (first.kind == kUnsigned || second.kind == kUnsigned) chosen.kind = kUnsigned;
  return chosen;
}

}  // namespace

uint64_t Constant::as(std::string_view type) const {
  if (kind == kDouble && (type == "f32" || type == "b32")) {
    return std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
  }
  if (kind == kSingle && type == "f64") {
    return std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(bits))});
  }
  return bits;
}

bool at_constant(const Lexer& lexer) {
  if (lexer.at('!')) return lexer.peek_second().kind != Token::Kind::kName;
  return lexer.at(Token::Kind::kNumber) || lexer.at('-') || lexer.at('+') || lexer.at('~') ||
         lexer.at('(') || lexer.peek().text == "WARP_SZ";
}

Constant parse_constant(Lexer& lexer) { return parse_conditional(lexer, 0); }

uint64_t parse_count(Lexer& lexer, uint64_t limit, std::string_view what) {
  const uint64_t count = integer_of(lexer, parse_literal(lexer));
  if (count > limit) lexer.fail(fmt::format("{} is {}, above the limit of {}", what, count, limit));
  return count;
}

uint64_t parse_displacement(Lexer& lexer) {
  return lexer.at('+') || lexer.at('-') ? integer_of(lexer, parse_constant(lexer)) : 0;
}

}  // namespace grader::ptx
