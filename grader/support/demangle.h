// C++ symbols as their authors wrote them.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace grader {

// The symbol itself when it is not mangled.
inline std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

// Where the parameter list that ends a demangled declaration opens; npos when there is none.
inline size_t parameters_start(const std::string& declaration) {
  int depth = 0;
  for (size_t i = declaration.size(); declaration.ends_with(')') && i-- > 0;) {
    depth += declaration[i] == ')' ? 1 : declaration[i] == '(' ? -1 : 0;
    if (depth == 0) return i;
  }
  return std::string::npos;
}

}  // namespace grader
