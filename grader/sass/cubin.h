// Reads the machine code in a cubin, with the line of PTX that each instruction came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sass/instruction.h"

namespace grader::sass {

struct Routine {
  std::string name;    // As in the PTX, or else one of ptxas's own, such as a division.
  uint32_t start = 0;  // In instructions from the start of the function that holds it.
  std::vector<Instruction> code;
};

// A function, and then those that ptxas placed with it. Empty when the cubin lacks the function or
// a line table. Throws Error when the cubin is damaged.
std::vector<Routine> read_routines(std::string_view cubin, const std::string& function);

}  // namespace grader::sass
