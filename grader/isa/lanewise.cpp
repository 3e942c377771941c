#include "isa/lanewise.h"

#include <cstdlib>

namespace grader::isa {

bool has_avx2() {
#ifdef __x86_64__
  static const bool has = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi2") &&
                          std::getenv("GRADER_NO_AVX2") == nullptr;
  return has;
#else
  return false;
#endif
}

Semantics lanes::describe(Compute compute, uint32_t mode, Width output, size_t outputs,
                          bool signed_result, std::initializer_list<Width> inputs) {
  return {compute, mode, std::vector<Width>(outputs, output), inputs, signed_result};
}

}  // namespace grader::isa
