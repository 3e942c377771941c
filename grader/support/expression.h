// Arithmetic, both as the bank's authors write it and as students type it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace grader {

using Lookup = std::function<std::optional<double>(const std::string& name)>;

// C's operators and precedence on real numbers, with ^ for powers. Throws Error.
double evaluate(std::string_view expression, const Lookup& lookup = {});

struct Variable {
  std::string name;
  double value = 0;
};

// What "1/2k" means: people write it for both.
enum class Juxtaposition { kBeforeDivision, kLeftToRight };

// Products may go without a sign or with an x, % is a hundredth, and letter case does not matter.
// Throws Error, with a cause that a student can act on.
double evaluate_typed(std::string_view expression, const std::vector<Variable>& variables,
                      Juxtaposition juxtaposition);

// Whole numbers in full, others to four significant digits.
std::string number_text(double value);

}  // namespace grader
