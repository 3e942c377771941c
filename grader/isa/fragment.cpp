#include "isa/fragment.h"

#include <fmt/format.h>

#include <algorithm>

namespace grader::isa {

std::optional<MatrixShape> take_shape(Form& form, Type input) {
  const int bits = bits_of(input);
  if (bits == 0) return std::nullopt;
  const int shallowest = std::max(128 / bits, 4);
  const int wide_depth = bits == 32 ? 8 : 16;
  std::vector<MatrixShape> shapes;
  if (form.is(Opcode::kMma)) shapes = {{16, 8, shallowest}, {16, 8, 2 * shallowest}};
  if (form.is(Opcode::kMma) && bits == 64) shapes.push_back({16, 8, 16});
  if (form.is(Opcode::kWmma) && bits >= 8 && bits <= 32) {
    shapes = {{16, 16, wide_depth}, {32, 8, wide_depth}, {8, 32, wide_depth}};
  }
  if (bits <= 8 || bits == 64) shapes.push_back({8, 8, shallowest});
  for (const MatrixShape shape : shapes) {
    if (form.take(fmt::format("m{}n{}k{}", shape.m, shape.n, shape.k))) return shape;
  }
  return std::nullopt;
}

Fragment::Fragment(MatrixShape shape, Role role, Type type)
    : type_(type),
      rows_(role == Role::kB ? shape.k : shape.m),
      columns_(role == Role::kA ? shape.k : shape.n),
      per_register_(std::max(32 / bits_of(type), 1)),
      registers_(elements() / per_register_),
      run_length_(role == Role::kAccumulator ? 2 : per_register_),
      transposed_(role == Role::kB) {
  if (shape.is_wide() && type == Type::kF16 && role != Role::kAccumulator) registers_ = 8;
  // The hardware has no 8 x 32 product: it computes the transposed one, in which B is the first.
  const bool swapped = shape.n == 32;
  if (role == Role::kAccumulator) transposed_ = swapped;
  const bool is_second_factor = role == (swapped ? Role::kA : Role::kB);

  const int lines = transposed_ ? columns_ : rows_;
  const int length = transposed_ ? rows_ : columns_;
  const int lines_per_product = is_second_factor ? 8 : std::min(lines, 16);
  size_t count = 0;
  for (int first = 0; first < lines; first += lines_per_product) {
    for (int along = 0; along < length; along += 4 * run_length_) {
      for (int line = 0; line < lines_per_product; line += 8)
        tiles_.at(count++) = {first + line, along};
    }
  }
}

}  // namespace grader::isa
