#include "ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace grader::ptx {
namespace {

constexpr size_t kLongestQuotation = 40;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_octal(char c) { return c >= '0' && c <= '7'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
bool continues_name(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '$'; }

bool is_two_letter_operator(std::string_view text) {
  constexpr std::string_view kOperators[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
  return std::find(std::begin(kOperators), std::end(kOperators), text) != std::end(kOperators);
}

}  // namespace

void fail_at(int line, std::string_view message) {
  throw Error(fmt::format("line {} of the PTX: {}", line, message));
}

Token Lexer::take() {
  const Token taken = next_;
  next_ = scan();
  return taken;
}

Token Lexer::peek_second() const { return Lexer(*this).scan(); }

bool Lexer::accept(char punctuation) {
  if (!at(punctuation)) return false;
  take();
  return true;
}

bool Lexer::accept_dotted(std::string_view word) {
  if (!at(Token::Kind::kDotted) || next_.text != word) return false;
  take();
  return true;
}

void Lexer::expect(char punctuation) {
  if (!accept(punctuation)) fail_expecting(fmt::format("'{}'", punctuation));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) fail_expecting(what);
  return take().text;
}

void Lexer::skip_past(char closer) {
  if (accept(closer)) return;
  const size_t found = text_.find(closer, offset_);
  if (found == std::string_view::npos) fail(fmt::format("'{}' is missing", closer));
  skip_to(found + 1);
  take();
}

void Lexer::fail_expecting(std::string_view what) const {
  if (at(Token::Kind::kEnd)) fail(fmt::format("expected {}, but the text ends", what));
  fail(fmt::format("expected {}, not '{}{}'", what, at(Token::Kind::kDotted) ? "." : "",
                   next_.text.substr(0, kLongestQuotation)));
}

// As in ".25". The ".2d" of "tex.2d" follows a name without a gap.
bool Lexer::at_bare_fraction() const {
  return ahead(0) == '.' && is_digit(ahead(1)) &&
         (offset_ == 0 || !continues_name(text_[offset_ - 1]));
}

void Lexer::skip_to(size_t offset) {
  offset = std::min(offset, text_.size());
  line_ += static_cast<int>(std::count(text_.begin() + offset_, text_.begin() + offset, '\n'));
  offset_ = offset;
}

void Lexer::skip_blanks() {
  while (offset_ < text_.size()) {
    const char c = text_[offset_];
    if (c == '\n') {
      ++line_;
      ++offset_;
    } else if (c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\0') {
      ++offset_;
    } else if (c == '/' && ahead(1) == '/') {
      offset_ = std::min(text_.find('\n', offset_), text_.size());
    } else if (c == '/' && ahead(1) == '*') {
      const size_t end = text_.find("*/", offset_ + 2);
      if (end == std::string_view::npos) fail_at(line_, "a comment is never closed");
      skip_to(end + 2);
    } else {
      return;
    }
  }
}

Token Lexer::scan() {
  skip_blanks();
  const size_t start = offset_;
  const auto token = [&](Token::Kind kind, size_t front = 0, size_t back = 0) {
    return Token{kind, text_.substr(start + front, offset_ - start - front - back), line_};
  };
  if (offset_ == text_.size()) return token(Token::Kind::kEnd);

  const bool starts_number = is_digit(ahead(0)) || at_bare_fraction();
  const char c = text_[offset_++];
  if (starts_number) {
    scan_number();
    return token(Token::Kind::kNumber);
  }
  if (continues_name(c) || (c == '%' && continues_name(ahead(0)))) {
    while (continues_name(ahead(0))) ++offset_;
    return token(Token::Kind::kName);
  }
  if (c == '.' && continues_name(ahead(0))) {
    scan_dotted();
    return token(Token::Kind::kDotted, 1);
  }
  if (c == '"') {
    scan_string();
    return token(Token::Kind::kString, 1, 1);
  }
  if (c < '!' || c > '~') {
    fail_at(line_, fmt::format("stray byte 0x{:02x}", static_cast<unsigned char>(c)));
  }
  if (is_two_letter_operator(text_.substr(start, 2))) ++offset_;
  return token(Token::Kind::kPunctuation);
}

void Lexer::scan_dotted() {
  while (true) {
    while (continues_name(ahead(0))) ++offset_;
    if (ahead(0) != ':' || ahead(1) != ':') return;
    offset_ += 2;
  }
}

void Lexer::scan_number() {
  const bool decimal = text_[offset_ - 1] != '0' || !is_letter(ahead(0));
  while (true) {
    const char c = ahead(0);
    const bool exponent_sign =
        decimal && (c == '+' || c == '-') && (text_[offset_ - 1] | 0x20) == 'e';
    if (!continues_name(c) && !(decimal && c == '.') && !exponent_sign) return;
    ++offset_;
  }
}

void Lexer::scan_string() {
  while (ahead(0) != '"') {
    if (offset_ >= text_.size() || ahead(0) == '\n') fail_at(line_, "a string is never closed");
    offset_ += ahead(0) == '\\' ? 2 : 1;
  }
  ++offset_;
}

std::string unescape(std::string_view text) {
  std::string bytes;
  for (size_t i = 0; i < text.size();) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      bytes += text[i++];
    } else if (is_octal(text[++i])) {
      int value = 0;
      for (int digits = 0; digits < 3 && i < text.size() && is_octal(text[i]); ++digits) {
        value = value * 8 + (text[i++] - '0');
      }
      bytes += static_cast<char>(value);
    } else {
      const char c = text[i++];
      bytes += c == 'n' ? '\n' : c == 't' ? '\t' : c;
    }
  }
  return bytes;
}

}  // namespace grader::ptx
