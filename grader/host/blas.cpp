// cuBLAS: finding each operand in the device's memory, and the arithmetic.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "host/calls.h"
#include "isa/float_format.h"

namespace grader::host {
namespace {

using runtime::Code;
using runtime::Element;
using runtime::Matrix;
using Kind = runtime::VectorCall::Kind;
using Values = std::vector<double>;

isa::Type narrow_type(Element element) {
  return element == Element::kHalf ? isa::Type::kF16 : isa::Type::kBf16;
}

double value_of(Element element, uint64_t bits) {
  if (element == Element::kFloat) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (element == Element::kDouble) return std::bit_cast<double>(bits);
  return isa::decode(narrow_type(element), bits);
}

uint64_t bits_of(Element element, double value) {
  if (element == Element::kFloat) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (element == Element::kDouble) return std::bit_cast<uint64_t>(value);
  return isa::encode(narrow_type(element), value);
}

// A matrix that has been found to lie within one buffer; an empty one has no region.
struct Operand {
  sim::Region* region = nullptr;
  Matrix matrix{};
  int64_t rows = 0, columns = 0;

  // `index` counts column by column.
  [[nodiscard]] uint64_t offset(int64_t index) const {
    const int64_t steps = index % rows * matrix.row_step + index / rows * matrix.column_step;
    return matrix.address - region->address + steps * bytes_in(matrix.element);
  }

  void store(int64_t index, uint64_t bits) const {
    const uint64_t at = offset(index);
    std::memcpy(region->data + at, &bits, bytes_in(matrix.element));
    region->written.mark(at, bytes_in(matrix.element));
  }
};

// Finds one call's operands, and remembers what the call touches.
class Operands {
 public:
  explicit Operands(const Allocations& allocations) : allocations_(allocations) {}

  Operand locate(Matrix matrix, uint64_t rows, uint64_t columns, bool write, const char* role) {
    if (rows == 0 || columns == 0) return {};
    constexpr int64_t kLongestStep = INT32_MAX;
    if (std::clamp(matrix.row_step, -kLongestStep, kLongestStep) != matrix.row_step ||
        std::clamp(matrix.column_step, -kLongestStep, kLongestStep) != matrix.column_step ||
        std::max(rows, columns) > INT32_MAX || matrix.element > Element::kBrainFloat) {
      reject_message();
    }
    if (matrix.indirect != 0) {
      const sim::Region& list =
          allocations_.require(matrix.address, sizeof(uint64_t), "a batch's list of pointers");
      std::memcpy(&matrix.address, list.data + (matrix.address - list.address), sizeof(uint64_t));
    }
    const int64_t down = static_cast<int64_t>(rows - 1) * matrix.row_step;
    const int64_t across = static_cast<int64_t>(columns - 1) * matrix.column_step;
    const uint64_t span = std::abs(down) + std::abs(across) + 1;
    const uint64_t before = -std::min<int64_t>(down, 0) - std::min<int64_t>(across, 0);
    const uint64_t begin = matrix.address - before * bytes_in(matrix.element);
    const uint64_t bytes = std::min(span, uint64_t{1} << 56) * bytes_in(matrix.element);
    sim::Region& region = allocations_.require(begin, bytes, role);
    // With a step of 0, a vector may be longer than its buffer.
    if (rows * columns > std::max(region.size, allocations_.capacity() / 64)) reject_message();
    touches.push_back({begin, begin + bytes, write});
    return {&region, matrix, static_cast<int64_t>(rows), static_cast<int64_t>(columns)};
  }

  Values gather(const Operand& operand) {
    Values values(operand.rows * operand.columns);
    loads += values.size();
    const int64_t bytes = bytes_in(operand.matrix.element);
    for (int64_t i = 0; i < std::ssize(values); ++i) {
      const sim::Region& region = *operand.region;
      const uint64_t at = operand.offset(i);
      uint64_t bits = 0;
      std::memcpy(&bits, region.data + at, bytes);
      values[i] = value_of(operand.matrix.element, bits);
      if (!region.written.complete() && !region.written.all(at, bytes)) all_written = false;
    }
    return values;
  }

  double value(const runtime::Factor& factor, Element element) {
    if (factor.address == 0) return factor.value;
    return gather(locate({factor.address, 0, 0, element}, 1, 1, false, "alpha or beta"))[0];
  }

  std::vector<Touch> touches;
  bool all_written = true;
  uint64_t loads = 0;

 private:
  const Allocations& allocations_;
};

// Keeps 10 bits of each fraction, as the tensor cores do.
void round_to_tf32(Values& values) {
  constexpr uint64_t kLastKept = 1 << 13;
  for (double& value : values) {
    if (std::isfinite(value))
      value =
          value_of(Element::kFloat, (bits_of(Element::kFloat, value) + kLastKept / 2) & -kLastKept);
  }
}

// Column j of left (m x k) times right (k x n); of left alone when there is no right.
void product_column(const Values& left, const Values& right, uint64_t j, uint64_t k,
                    Values& column) {
  const size_t m = column.size();
  std::ranges::fill(column, 0);
  if (left.empty()) return;
  if (right.empty()) std::copy_n(&left[j * m], m, column.begin());
  for (uint64_t p = 0; !right.empty() && p < k; ++p) {
    const double factor = right[j * k + p];
    const double* const terms = &left[p * m];
    for (size_t i = 0; i < m; ++i) column[i] += terms[i] * factor;
  }
}

// A place in the vector is an int, counted from 1.
uint64_t reduce(Kind kind, Element element, Values x, const Values& y) {
  if (kind == Kind::kDot)
    return bits_of(element, std::inner_product(x.begin(), x.end(), y.begin(), 0.0));
  for (double& value : x) value = std::abs(value);
  if (kind == Kind::kAbsoluteSum) return bits_of(element, std::accumulate(x.begin(), x.end(), 0.0));
  if (kind == Kind::kNorm) {
    const long double squares =
        std::accumulate(x.begin(), x.end(), 0.0L,
                        [](long double sum, long double value) { return sum + value * value; });
    return bits_of(element, static_cast<double>(std::sqrt(squares)));
  }
  if (x.empty()) return 0;
  const auto found = kind == Kind::kLargest ? std::max_element(x.begin(), x.end())
                                            : std::min_element(x.begin(), x.end());
  return found - x.begin() + 1;
}

// Charged as a kernel that did one multiply-add a lane would be.
void begin_library_call(Context& context, uint64_t work, const std::vector<Touch>& touches) {
  context.ledger.instructions.spend(work);
  ++context.ledger.counts.library_calls;
  context.before_kernel(starts_of(touches));
}

// By the card's roofline, of which the library reaches most.
double flop_microseconds_of(const runtime::MultiplyAdd& sum, uint64_t work,
                            const estimate::Card& card) {
  constexpr double kReached = 0.8;
  const double tensor = card.tensor_flops_per_microsecond();
  const double peak = bytes_in(sum.a.element) == 2 ? tensor
                      : sum.rounds_to_tf32 != 0
                          ? tensor / 2
                          : card.flops_per_microsecond(sum.a.element == Element::kDouble);
  return 64 * static_cast<double>(work) / (kReached * peak);
}

void end_library_call(Context& context, const Call& call, uint64_t work, const Operands& operands,
                      double flop_microseconds = 0) {
  if (!operands.all_written)
    context.findings.add({.cause = Cause::kUnsetOperand, .call = call.name()}, call.site);
  context.ledger.counts.library_loads += operands.loads;
  double bytes = 0;
  for (const Touch& touch : operands.touches) bytes += static_cast<double>(touch.end - touch.begin);
  const double microseconds = std::max(
      flop_microseconds, bytes / 1000 / context.timeline.card().dram.copy_gigabytes_per_second);
  context.after_kernel(call, {.name = call.name(),
                              .touches = operands.touches,
                              .kernel_work = work,
                              .job = Job{.microseconds = microseconds}});
}

}  // namespace

Answer answer_multiply_add(Context& context, Call& call) {
  const auto sum = call.take<runtime::MultiplyAdd>();
  if (sum.k > INT32_MAX || (sum.without_b != 0 && sum.k != sum.n)) reject_message();
  context.queue.order().require_stream(call.request.stream);
  if (sum.m == 0 || sum.n == 0 || context.queue.has_failed()) return {};

  context.allocations.notice_host_writes();
  Operands operands(context.allocations);
  const double alpha = operands.value(sum.alpha, sum.factors);
  const double beta = operands.value(sum.beta, sum.factors);
  // As in BLAS, an operand whose factor is 0 is not read.
  const auto input = [&](bool used, const Matrix& matrix, uint64_t rows, uint64_t columns,
                         const char* role) {
    return used ? operands.locate(matrix, rows, columns, false, role) : Operand{};
  };
  const Operand a = input(alpha != 0, sum.a, sum.m, sum.k, "the first operand");
  const Operand b =
      input(alpha != 0 && sum.without_b == 0, sum.b, sum.k, sum.n, "the second operand");
  const Operand c = operands.locate(sum.c, sum.m, sum.n, true, "the result");
  const Operand addend = input(beta != 0, sum.addend, sum.m, sum.n, "the operand added");

  const uint64_t work = (sum.m * sum.n / 32 + 1) * (b.region != nullptr ? sum.k : 1);
  const double flop_microseconds = flop_microseconds_of(sum, work, context.timeline.card());
  if (context.device.only_estimates()) {
    end_library_call(context, call, work, operands, flop_microseconds);
    return {};
  }
  begin_library_call(context, work, operands.touches);
  Values left = operands.gather(a), right = operands.gather(b);
  const Values old = operands.gather(addend);
  if (sum.rounds_to_tf32 != 0) round_to_tf32(left), round_to_tf32(right);
  Values column(sum.m);
  for (int64_t j = 0; j < c.columns; ++j) {
    product_column(left, right, j, sum.k, column);
    for (int64_t i = 0; i < c.rows; ++i) {
      const int64_t index = j * c.rows + i;
      const double value = alpha * column[i] + (old.empty() ? 0 : beta * old[index]);
      c.store(index, bits_of(c.matrix.element, value));
    }
  }
  end_library_call(context, call, work, operands, flop_microseconds);
  return {};
}

Answer answer_vector_call(Context& context, Call& call) {
  const auto request = call.take<runtime::VectorCall>();
  const Element element = request.x.element;
  if (request.kind > Kind::kSmallest || element > Element::kDouble) reject_message();
  context.queue.order().require_stream(call.request.stream);
  const bool swaps = request.kind == Kind::kSwap;
  const bool waits = !swaps && request.result_address == 0;
  if (context.queue.has_failed())
    return {.code = waits ? context.queue.host_has_waited() : Code::kSuccess};

  Operands operands(context.allocations);
  const Operand x = operands.locate(request.x, request.n, 1, swaps, "the first operand");
  const Operand y =
      operands.locate(request.y, request.n, swaps || request.kind == Kind::kDot ? 1 : 0, swaps,
                      "the second operand");
  const Element result_element =
      request.kind >= Kind::kLargest ? Element::kFloat : element;  // Its size.
  const Operand result =
      operands.locate({request.result_address, 0, 0, result_element},
                      request.result_address != 0 ? 1 : 0, 1, true, "the result");

  const uint64_t work = request.n / 32 + 1;
  begin_library_call(context, work, operands.touches);
  const Values first = operands.gather(x), second = operands.gather(y);
  for (int64_t i = 0; swaps && i < x.rows; ++i) {
    x.store(i, bits_of(element, second[i]));
    y.store(i, bits_of(element, first[i]));
  }
  const uint64_t bits = swaps ? 0 : reduce(request.kind, element, first, second);
  if (result.region != nullptr) result.store(0, bits);
  end_library_call(context, call, work, operands);
  if (!waits) return {};

  context.show_watcher(Context::Source::kDevice, &bits, bytes_in(result_element));
  return {.first = bits, .code = context.queue.wait_for_stream(call.request.stream)};
}

}  // namespace grader::host
