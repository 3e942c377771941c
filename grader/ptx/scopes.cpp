#include "ptx/scopes.h"

#include <fmt/format.h>

#include <utility>

#include "ptx/lexer.h"

namespace grader::ptx {

void Scopes::close() {
  const Block block = std::move(blocks_.back());
  blocks_.pop_back();
  for (const Jump& jump : block.jumps) {
    if (const auto label = block.labels.find(jump.label); label != block.labels.end()) {
      Operand& last = function_.body[jump.instruction].operands.back();
      (jump.part ? last.parts[*jump.part] : last).index = label->second;
    } else if (blocks_.empty()) {
      fail_at(jump.line, fmt::format("the label '{}' is not defined", jump.label));
    } else {
      blocks_.back().jumps.push_back(jump);
    }
  }
}

bool Scopes::declare_register(std::string_view name, RegisterType type) {
  return blocks_.back().names.emplace(name, Name{.type = type}).second;
}

bool Scopes::declare_registers(std::string_view prefix, uint64_t count, RegisterType type) {
  return blocks_.back().ranges.emplace(prefix, Range{count, type}).second;
}

bool Scopes::declare_variable(std::string_view name, uint32_t index) {
  const Name variable{.kind = Operand::Kind::kVariable, .index = index};
  return blocks_.back().names.emplace(name, variable).second;
}

bool Scopes::declare_label(std::string_view name) {
  return blocks_.back().labels.emplace(name, function_.body.size()).second;
}

bool Scopes::declare_branch_targets(std::string_view name, std::vector<std::string_view> labels) {
  return blocks_.back().branch_targets.emplace(name, std::move(labels)).second;
}

Scopes::Name* Scopes::find_in(Block& block, std::string_view name) {
  if (const auto known = block.names.find(name); known != block.names.end()) return &known->second;
  constexpr size_t kMostDigits = 10;
  uint64_t number = 0;
  uint64_t scale = 1;
  for (size_t digits = 1; digits < name.size() && digits <= kMostDigits; ++digits, scale *= 10) {
    const char digit = name[name.size() - digits];
    if (digit < '0' || digit > '9') break;
    number += scale * (digit - '0');
    if (digit == '0' && digits > 1) continue;
    const auto range = block.ranges.find(name.substr(0, name.size() - digits));
    if (range != block.ranges.end() && number < range->second.count) {
      return &block.names.emplace(name, Name{.type = range->second.type}).first->second;
    }
  }
  return nullptr;
}

std::optional<Operand> Scopes::find(std::string_view name) {
  for (size_t level = blocks_.size(); level-- > 0;) {
    Name* found = find_in(blocks_[level], name);
    if (found == nullptr) continue;
    const uint32_t length = found->type.vector_length;
    const uint32_t index = found->index.value_or(function_.registers.size());
    if (!found->index) {
      found->index = index;
      function_.registers.resize(index + length, {std::string(name), found->type.bits});
    }
    if (length == 1) return Operand{.kind = found->kind, .index = index};
    Operand vector{.kind = Operand::Kind::kList};
    for (uint32_t i = 0; i < length; ++i) {
      vector.parts.push_back({.kind = Operand::Kind::kRegister, .index = index + i});
    }
    return vector;
  }
  return std::nullopt;
}

const std::vector<std::string_view>* Scopes::find_branch_targets(std::string_view name) const {
  for (size_t level = blocks_.size(); level-- > 0;) {
    const auto found = blocks_[level].branch_targets.find(name);
    if (found != blocks_[level].branch_targets.end()) return &found->second;
  }
  return nullptr;
}

void Scopes::refer_to_label(std::string_view name, std::optional<size_t> part, int line) {
  blocks_.back().jumps.push_back({name, function_.body.size(), part, line});
}

}  // namespace grader::ptx
