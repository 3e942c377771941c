#include "ptx/declaration.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ptx/constant.h"

namespace grader::ptx {
namespace {

constexpr uint64_t kLargestVariable = uint64_t{1} << 40;
constexpr uint64_t kLargestAlignment = uint64_t{1} << 24;
constexpr size_t kMostDimensions = 16;
// A short row is filled with zeros, which would let a few bytes of text ask for much memory.
constexpr uint64_t kMostPaddingPerRow = 4096;

struct InitializerParser {
  Lexer& lexer;
  const ElementType& type;
  const std::vector<uint64_t>& strides;  // The bytes that a pair of braces covers, by depth.
  Variable& variable;

  void parse(size_t depth) {
    if (!lexer.accept('{')) return parse_element();
    if (depth >= strides.size()) lexer.fail("an initializer has too many braces");
    const uint64_t start = variable.initializer.size();
    if (!lexer.at('}')) {
      do parse(depth + 1);
      while (lexer.accept(','));
    }
    lexer.expect('}');
    if (depth > 0) pad_to(start + strides[depth]);
  }

  void pad_to(uint64_t end) {
    const uint64_t size = variable.initializer.size();
    if (end < size) lexer.fail("a row of an initializer is too long");
    if (end - size > kMostPaddingPerRow) lexer.fail("a row of an initializer is too short");
    variable.initializer.resize(end);
  }

  void parse_element() {
    const uint32_t bytes = type.bits / 8;
    uint64_t value = 0;
    if (!at_constant(lexer)) {
      parse_address(0, bytes);
    } else if (const Constant constant = parse_constant(lexer); lexer.accept('(')) {
      // 0xFF00(x) is the second byte of an address or a number.
      if (constant.bits == 0) lexer.fail("a mask is empty");
      const int shift = std::countr_zero(constant.bits);
      if (at_constant(lexer)) {
        value = (parse_constant(lexer).bits & constant.bits) >> shift;
      } else {
        parse_address(shift / 8, 1);
      }
      lexer.expect(')');
    } else {
      value = constant.as(type.name);
    }
    for (uint32_t i = 0; i < bytes; ++i, value >>= 8) {
      variable.initializer.push_back(static_cast<uint8_t>(value));
    }
  }

  void parse_address(uint32_t first_byte, uint32_t bytes) {
    std::string_view symbol = lexer.expect(Token::Kind::kName, "a value");
    if (symbol == "generic" && lexer.accept('(')) {
      symbol = lexer.expect(Token::Kind::kName, "a variable");
      lexer.expect(')');
    }
    variable.relocations.push_back({.offset = variable.initializer.size(),
                                    .symbol = std::string(symbol),
                                    .addend = static_cast<int64_t>(parse_displacement(lexer)),
                                    .first_byte = first_byte,
                                    .bytes = std::min(bytes, 8U)});
  }
};

// An extent of 0 stands for "[]".
std::vector<uint64_t> parse_extents(Lexer& lexer) {
  std::vector<uint64_t> extents;
  while (lexer.accept('[')) {
    if (extents.size() == kMostDimensions) lexer.fail("an array has too many dimensions");
    extents.push_back(lexer.at(']') ? 0 : parse_constant(lexer).bits);
    lexer.expect(']');
  }
  return extents;
}

}  // namespace

std::optional<Space> space_named(std::string_view word) {
  if (word == "global") return Space::kGlobal;
  if (word == "const") return Space::kConstant;
  if (word == "shared") return Space::kShared;
  if (word == "local") return Space::kLocal;
  if (word == "param") return Space::kParam;
  return std::nullopt;
}

uint32_t type_bits(std::string_view word) {
  static constexpr std::pair<std::string_view, uint32_t> kTypes[] = {
      {"b32", 32},    {"b64", 64},     {"f32", 32},       {"pred", 1},    {"b8", 8},
      {"u32", 32},    {"u64", 64},     {"s32", 32},       {"s64", 64},    {"f64", 64},
      {"b16", 16},    {"u16", 16},     {"s16", 16},       {"u8", 8},      {"s8", 8},
      {"f16", 16},    {"f16x2", 32},   {"bf16", 16},      {"bf16x2", 32}, {"b128", 128},
      {"texref", 64}, {"surfref", 64}, {"samplerref", 64}};
  for (const auto& [name, bits] : kTypes) {
    if (name == word) return bits;
  }
  return 0;
}

ElementType parse_element_type(Lexer& lexer) {
  ElementType type;
  bool describes_pointee = false;
  while (lexer.at(Token::Kind::kDotted)) {
    const std::string_view word = lexer.peek().text;
    if (const uint32_t bits = type_bits(word)) {
      type.name = lexer.take().text;
      type.bits = bits;
    } else if (lexer.accept_dotted("align")) {
      const uint64_t alignment = parse_count(lexer, kLargestAlignment, "an alignment");
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
      if (!describes_pointee) type.alignment = static_cast<uint32_t>(alignment);
    } else if (word == "v2" || word == "v4" || word == "v8") {
      type.vector_length = lexer.take().text[1] - '0';
    } else if (word == "ptr" || (describes_pointee && space_named(word))) {
      describes_pointee = true;
      lexer.take();
    } else if (lexer.accept_dotted("attribute")) {
      lexer.expect('(');
      if (!lexer.accept_dotted("managed")) lexer.fail_expecting("'.managed'");
      lexer.expect(')');
      type.managed = true;
    } else {
      break;
    }
  }
  if (type.bits == 0) lexer.fail_expecting("a type");
  return type;
}

Variable parse_variable(Lexer& lexer, Space space, const ElementType& type) {
  if (type.bits < 8) lexer.fail("a predicate cannot be kept in memory");
  Variable variable;
  variable.name = lexer.expect(Token::Kind::kName, "a name");
  variable.space = space;
  variable.managed = type.managed;
  variable.alignment = type.alignment != 0 ? type.alignment : type.bits / 8 * type.vector_length;

  std::vector<uint64_t> strides = parse_extents(lexer);
  if (type.vector_length > 1) strides.push_back(type.vector_length);
  variable.bytes = type.bits / 8;
  for (size_t i = strides.size(); i-- > 0;) {
    if (variable.bytes != 0 && strides[i] > kLargestVariable / variable.bytes) {
      lexer.fail("a variable is larger than 1 TiB");
    }
    variable.bytes *= strides[i];
    strides[i] = variable.bytes;
  }

  if (lexer.accept('=')) {
    InitializerParser{lexer, type, strides, variable}.parse(0);
    if (variable.bytes == 0) variable.bytes = variable.initializer.size();
    if (variable.initializer.size() > variable.bytes) {
      lexer.fail("an initializer is longer than its variable");
    }
  }
  return variable;
}

}  // namespace grader::ptx
