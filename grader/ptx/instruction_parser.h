// One instruction: its modifiers and operands.
#pragma once

#include <string_view>
#include <unordered_map>

#include "ptx/lexer.h"
#include "ptx/module.h"
#include "ptx/scopes.h"

namespace grader::ptx {

// The module-level names that code mentions, each with the first line that does.
using SymbolUses = std::unordered_map<std::string_view, int>;

class InstructionParser {
 public:
  InstructionParser(Lexer& lexer, Scopes& scopes, SymbolUses& symbols)
      : lexer_(lexer), scopes_(scopes), symbols_(symbols) {}

  Operand parse_guard();
  // From after the opcode up to and including the semicolon.
  Instruction parse(std::string_view name);

 private:
  void parse_call(Instruction& instruction);
  void parse_jump(Instruction& instruction);
  void parse_indexed_jump(Instruction& instruction);
  Operand parse_operand();
  Operand parse_address();
  Operand parse_list(char closer);
  Operand parse_scalar();
  Operand parse_name();
  Operand select_element(Operand operand);

  Lexer& lexer_;
  Scopes& scopes_;
  SymbolUses& symbols_;
  std::string_view literal_type_;
  size_t indexed_targets_ = 0;
};

}  // namespace grader::ptx
