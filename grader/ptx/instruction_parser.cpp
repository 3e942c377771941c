#include "ptx/instruction_parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ptx/constant.h"
#include "ptx/declaration.h"

namespace grader::ptx {
namespace {

using Kind = Operand::Kind;

bool is_special_register(std::string_view name) {
  // clang-format off
  static constexpr std::string_view kStems[] = {
      "%tid", "%ntid", "%ctaid", "%nctaid", "%lane", "%warpid", "%nwarpid", "%smid", "%nsmid",
      "%gridid", "%clock", "%globaltimer", "%envreg", "%pm", "%cluster", "%ncluster",
      "%is_explicit_cluster", "%total_smem_size", "%aggr_smem_size", "%dynamic_smem_size",
      "%reserved_smem_offset", "%current_graph_exec"};
  // clang-format on
  return std::ranges::any_of(kStems, [&](std::string_view stem) { return name.starts_with(stem); });
}

}  // namespace

Operand InstructionParser::parse_guard() {
  Operand guard = parse_scalar();
  if (guard.kind != Kind::kRegister) lexer_.fail("a guard must be a predicate register");
  return guard;
}

Instruction InstructionParser::parse(std::string_view name) {
  const Opcode opcode = opcode_named(name);
  Instruction instruction{opcode, std::string(name)};
  instruction.modifiers.reserve(2);
  instruction.operands.reserve(3);
  literal_type_ = {};
  std::string_view first_type;
  while (lexer_.at(Token::Kind::kDotted)) {
    const std::string_view modifier = lexer_.take().text;
    if (type_bits(modifier) != 0) literal_type_ = modifier;
    if (first_type.empty()) first_type = literal_type_;
    instruction.modifiers.emplace_back(modifier);
  }

  if (opcode == Opcode::kCall) {
    parse_call(instruction);
  } else if (opcode == Opcode::kBra) {
    parse_jump(instruction);
  } else if (opcode == Opcode::kBrx) {
    parse_indexed_jump(instruction);
  } else if (!lexer_.at(';')) {
    const std::string_view last_type = literal_type_;
    do {
      // Its last type is that of its last operand alone.
      if (opcode == Opcode::kSlct)
        literal_type_ = instruction.operands.size() < 3 ? first_type : last_type;
      instruction.operands.push_back(parse_operand());
    } while (lexer_.accept(','));
  }
  lexer_.expect(';');
  return instruction;
}

void InstructionParser::parse_call(Instruction& instruction) {
  Operand results{.kind = Kind::kList};
  Operand arguments{.kind = Kind::kList};
  if (lexer_.accept('(')) {
    results = parse_list(')');
    lexer_.expect(',');
  }
  Operand callee = parse_name();
  while (lexer_.accept(',')) {
    if (lexer_.accept('(')) {
      arguments = parse_list(')');
    } else {
      lexer_.expect(Token::Kind::kName, "a prototype");
    }
  }
  instruction.operands = {std::move(results), std::move(callee), std::move(arguments)};
}

void InstructionParser::parse_jump(Instruction& instruction) {
  const int line = lexer_.peek().line;
  scopes_.refer_to_label(lexer_.expect(Token::Kind::kName, "a label"), std::nullopt, line);
  instruction.operands.push_back({.kind = Kind::kLabel});
}

void InstructionParser::parse_indexed_jump(Instruction& instruction) {
  instruction.operands.push_back(parse_scalar());
  lexer_.expect(',');
  const int line = lexer_.peek().line;
  const auto* labels = scopes_.find_branch_targets(lexer_.peek().text);
  if (labels == nullptr) lexer_.fail_expecting("the name of a .branchtargets list");
  // Each use copies its list, so many uses of a long one would take memory out of all proportion.
  indexed_targets_ += labels->size();
  if (indexed_targets_ > lexer_.offset()) lexer_.fail("a .branchtargets list is used too often");
  lexer_.take();
  Operand list{.kind = Kind::kList};
  for (const std::string_view label : *labels) {
    scopes_.refer_to_label(label, list.parts.size(), line);
    list.parts.push_back({.kind = Kind::kLabel});
  }
  instruction.operands.push_back(std::move(list));
}

Operand InstructionParser::parse_operand() {
  if (lexer_.accept('[')) return parse_address();
  Operand first = lexer_.accept('{') ? parse_list('}') : parse_scalar();
  if (!lexer_.accept('|')) return first;
  return {.kind = Kind::kList, .parts = {std::move(first), parse_scalar()}};
}

Operand InstructionParser::parse_address() {
  Operand address{.kind = Kind::kAddress};
  address.parts.push_back(at_constant(lexer_) ? parse_scalar() : parse_name());
  address.value = parse_displacement(lexer_);
  while (lexer_.accept(',')) {
    address.parts.push_back(lexer_.accept('{') ? parse_list('}') : parse_scalar());
  }
  lexer_.expect(']');
  return address;
}

Operand InstructionParser::parse_list(char closer) {
  Operand list{.kind = Kind::kList};
  if (!lexer_.at(closer)) {
    do list.parts.push_back(parse_scalar());
    while (lexer_.accept(','));
  }
  lexer_.expect(closer);
  return list;
}

Operand InstructionParser::parse_scalar() {
  if (at_constant(lexer_)) {
    return {.kind = Kind::kImmediate, .value = parse_constant(lexer_).as(literal_type_)};
  }
  const bool negated = lexer_.accept('!');
  Operand operand = parse_name();
  operand.negated = negated;
  if (operand.kind == Kind::kVariable || operand.kind == Kind::kSymbol) {
    operand.value = parse_displacement(lexer_);
  }
  return operand;
}

Operand InstructionParser::parse_name() {
  const int line = lexer_.peek().line;
  const std::string_view name = lexer_.expect(Token::Kind::kName, "an operand");
  if (name == "_") return {.kind = Kind::kSink};
  if (std::optional<Operand> local = scopes_.find(name)) return select_element(std::move(*local));
  if (!is_special_register(name)) {
    symbols_.emplace(name, line);
    return {.kind = Kind::kSymbol, .name = std::string(name)};
  }
  Operand special{.kind = Kind::kSpecial, .name = std::string(name)};
  if (lexer_.at(Token::Kind::kDotted)) special.name += fmt::format(".{}", lexer_.take().text);
  return special;
}

Operand InstructionParser::select_element(Operand operand) {
  if (!lexer_.at(Token::Kind::kDotted)) return operand;
  const std::string_view selector = lexer_.peek().text;
  if (operand.kind == Kind::kRegister) {
    operand.name = lexer_.take().text;
    return operand;
  }
  const size_t letter = std::string_view("xyzwrgba").find(selector);
  if (selector.size() != 1 || letter == std::string_view::npos ||
      letter % 4 >= operand.parts.size()) {
    lexer_.fail_expecting("an element of a vector");
  }
  lexer_.take();
  return operand.parts[letter % 4];
}

}  // namespace grader::ptx
