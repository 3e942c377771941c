// The cuBLAS arithmetic that courses use. Each call is checked, and put in one of the two forms
// that the grader computes.
#include "runtime/blas.h"

#include <library_types.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "runtime/capture.h"

namespace grader::runtime {
namespace {

using Kind = VectorCall::Kind;

// The values of cublasComputeType_t.
constexpr int kComputeHalf = 64, kComputeDouble = 70, kComputeInteger = 72;

// A matrix as cuBLAS is given it: stored column by column, and perhaps to be read transposed.
struct Stored {
  const void* address;
  Element element;
  int leading;
  int operation = 0;    // A cublasOperation_t.
  int64_t stride = 0;   // To the next of a batch, in elements.
  bool listed = false;  // The address is that of a batch's pointers.

  [[nodiscard]] Matrix matrix(int index = 0) const {
    const uint64_t step = listed ? sizeof(void*) : stride * bytes_in(element);
    const uint64_t start = address_of(address) + index * step;
    return operation != 0 ? Matrix{start, leading, 1, element, listed}
                          : Matrix{start, 1, leading, element, listed};
  }
};

// With a negative step, BLAS walks a vector from its far end.
Matrix column(const void* address, Element element, int count, int step) {
  const int64_t start = step < 0 ? int64_t{1 - count} * step : 0;
  return {address_of(address) + start * bytes_in(element), step, 0, element};
}

Matrix as_row(Matrix vector) {
  std::swap(vector.row_step, vector.column_step);
  return vector;
}

double value_of_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

// One call. It keeps its first refusal, and does nothing after that.
class Routine {
 public:
  Routine(const char* name, const Blas* blas, Element factors)
      : name_(name), blas_(blas), factors_(factors) {
    if (blas == nullptr) status_ = refuse_handle(name);
  }

  [[nodiscard]] BlasStatus status() const { return status_; }

  void require(bool holds, const std::string& otherwise, BlasStatus refusal = kBlasInvalid) {
    if (!holds && status_ == kBlasSuccess) status_ = refuse(name_, refusal, otherwise);
  }

  // `rows` and `columns` are those after its operation.
  void require_matrix(const std::string& leading_name, const Stored& stored, int rows,
                      int columns) {
    require(stored.operation >= 0 && stored.operation <= 2,
            "an operation is not a cublasOperation_t");
    require(rows >= 0 && columns >= 0, "a size is negative");
    const int least = std::max(stored.operation != 0 ? columns : rows, 1);
    require(stored.leading >= least, leading_name + " is " + std::to_string(stored.leading) +
                                         ", but the matrix as stored, column by column, has " +
                                         std::to_string(least) + " rows");
  }

  Factor factor(const void* pointer) {
    require(pointer != nullptr, "alpha or beta is a null pointer");
    if (status_ != kBlasSuccess) return {};
    if (blas_->scalars_on_device != 0) return {0, address_of(pointer)};
    if (factors_ == Element::kDouble) return {*static_cast<const double*>(pointer)};
    if (factors_ == Element::kFloat) return {*static_cast<const float*>(pointer)};
    return {value_of_half(*static_cast<const uint16_t*>(pointer))};
  }

  // c = alpha * a * b + beta * c
  BlasStatus multiply(Factor alpha, Matrix a, Matrix b, Factor beta, Matrix c, int m, int n,
                      int k) {
    constexpr int kTf32Math = 3, kModeBits = 0xf;
    const bool rounds = blas_ != nullptr && (blas_->math_mode & kModeBits) == kTf32Math &&
                        a.element == Element::kFloat && std::min({m, n, k}) > 1;
    return queue(Op::kMultiplyAdd, MultiplyAdd{a, b, c, c, count(m), count(n), count(k), alpha,
                                               beta, factors_, 0, rounds});
  }

  // c = alpha * a + beta * b
  BlasStatus add(Factor alpha, Matrix a, Factor beta, Matrix b, Matrix c, int m, int n) {
    return queue(Op::kMultiplyAdd,
                 MultiplyAdd{a, {}, b, c, count(m), count(n), count(n), alpha, beta, factors_, 1});
  }

  BlasStatus swap(Matrix x, Matrix y, int n) {
    return queue(Op::kVectorCall, VectorCall{Kind::kSwap, x, y, count(n)});
  }

  template <class Result>
  BlasStatus reduce(Kind kind, Matrix x, Matrix y, int n, Result* result) {
    require(result != nullptr, "the pointer for its result is null");
    if (status_ != kBlasSuccess) return status_;
    // Only a dot product walks a vector backwards.
    VectorCall request{kind, x, y, kind == Kind::kDot || x.row_step > 0 ? count(n) : 0};
    if (blas_->scalars_on_device != 0) {
      request.result_address = address_of(result);
      return queue(Op::kVectorCall, request);
    }
    const Call call = blas_call(name_, blas_->stream);
    if (check_uncaptured_stream(call) != cudaSuccess) return kBlasFailed;
    const Answer answer = ask(call, Op::kVectorCall, request);
    if (answer.status != cudaSuccess) return kBlasFailed;
    std::memcpy(result, &answer.first, sizeof *result);
    return kBlasSuccess;
  }

 private:
  static uint64_t count(int n) { return std::max(n, 0); }

  template <class Head>
  BlasStatus queue(Op op, const Head& head) {
    if (status_ != kBlasSuccess) return status_;
    const Work work{cudaGraphNodeTypeKernel,
                    [op, head](const Call& call) { return ask(call, op, head).status; }};
    if (submit(blas_call(name_, blas_->stream), work) != cudaSuccess) status_ = kBlasFailed;
    return status_;
  }

  const char* name_;
  const Blas* blas_;
  Element factors_;
  BlasStatus status_ = kBlasSuccess;
};

BlasStatus gemm(Routine routine, int m, int n, int k, const void* alpha, const Stored& a,
                const Stored& b, const void* beta, const Stored& c, int batch = 1) {
  routine.require_matrix("lda", a, m, k);
  routine.require_matrix("ldb", b, k, n);
  routine.require_matrix("ldc", c, m, n);
  routine.require(batch >= 0, "the size of the batch is negative");
  routine.require(
      a.element == b.element && (c.element == a.element ||
                                 (c.element == Element::kFloat && a.element != Element::kDouble)),
      "both inputs must have one type, and the result that type or float", kBlasUnsupported);
  const Factor scale = routine.factor(alpha), keep = routine.factor(beta);
  const StoppedClocks whole_batch;
  for (int i = 0; i < batch && routine.status() == kBlasSuccess; ++i) {
    routine.multiply(scale, a.matrix(i), b.matrix(i), keep, c.matrix(i), m, n, k);
  }
  return routine.status();
}

BlasStatus gemv(Routine routine, int m, int n, const void* alpha, const Stored& a, const void* x,
                int x_step, const void* beta, void* y, int y_step) {
  if (a.operation != 0) std::swap(m, n);
  routine.require_matrix("lda", a, m, n);
  routine.require(y_step != 0, "incy is 0");
  if (n == 0) return routine.status();
  return routine.multiply(routine.factor(alpha), a.matrix(), column(x, a.element, n, x_step),
                          routine.factor(beta), column(y, a.element, m, y_step), m, 1, n);
}

BlasStatus ger(Routine routine, int m, int n, const void* alpha, const void* x, int x_step,
               const void* y, int y_step, const Stored& a) {
  routine.require_matrix("lda", a, m, n);
  routine.require(x_step != 0 && y_step != 0, "an increment is 0");
  return routine.multiply(routine.factor(alpha), column(x, a.element, m, x_step),
                          as_row(column(y, a.element, n, y_step)), {1}, a.matrix(), m, n, 1);
}

BlasStatus geam(Routine routine, int m, int n, const void* alpha, const Stored& a, const void* beta,
                const Stored& b, const Stored& c) {
  routine.require_matrix("lda", a, m, n);
  routine.require_matrix("ldb", b, m, n);
  routine.require_matrix("ldc", c, m, n);
  for (const Stored& input : {a, b}) {
    routine.require(
        input.address != c.address || (input.operation == 0 && input.leading == c.leading),
        "it cannot transpose a matrix in place; give the result memory of its own");
  }
  return routine.add(routine.factor(alpha), a.matrix(), routine.factor(beta), b.matrix(),
                     c.matrix(), m, n);
}

Element element_of(cudaDataType type) {
  if (type == CUDA_R_32F) return Element::kFloat;
  if (type == CUDA_R_64F) return Element::kDouble;
  if (type == CUDA_R_16F) return Element::kHalf;
  if (type == CUDA_R_16BF) return Element::kBrainFloat;
  unsupported("cuBLAS on integers, 8-bit floats or complex numbers");
}

// Each computing type is followed by its pedantic form.
Element factors_of(int computing) {
  if (computing / 2 == kComputeInteger / 2) unsupported("cuBLAS on integers");
  if (computing / 2 == kComputeHalf / 2) return Element::kHalf;
  return computing / 2 == kComputeDouble / 2 ? Element::kDouble : Element::kFloat;
}

}  // namespace

extern "C" {

int cublasGemmStridedBatchedEx(Blas* blas, int flip_a, int flip_b, int m, int n, int k,
                               const void* alpha, const void* a, cudaDataType a_type, int lda,
                               int64_t a_stride, const void* b, cudaDataType b_type, int ldb,
                               int64_t b_stride, const void* beta, void* c, cudaDataType c_type,
                               int ldc, int64_t c_stride, int batch, int computing,
                               int /*algorithm*/) {
  return gemm({__func__, blas, factors_of(computing)}, m, n, k, alpha,
              {a, element_of(a_type), lda, flip_a, a_stride},
              {b, element_of(b_type), ldb, flip_b, b_stride}, beta,
              {c, element_of(c_type), ldc, 0, c_stride}, batch);
}

int cublasGemmEx(Blas* blas, int flip_a, int flip_b, int m, int n, int k, const void* alpha,
                 const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                 int ldb, const void* beta, void* c, cudaDataType c_type, int ldc, int computing,
                 int /*algorithm*/) {
  return gemm({__func__, blas, factors_of(computing)}, m, n, k, alpha,
              {a, element_of(a_type), lda, flip_a}, {b, element_of(b_type), ldb, flip_b}, beta,
              {c, element_of(c_type), ldc});
}

int cublasSgemmEx(Blas* blas, int flip_a, int flip_b, int m, int n, int k, const void* alpha,
                  const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type,
                  int ldb, const void* beta, void* c, cudaDataType c_type, int ldc) {
  return gemm({__func__, blas, Element::kFloat}, m, n, k, alpha,
              {a, element_of(a_type), lda, flip_a}, {b, element_of(b_type), ldb, flip_b}, beta,
              {c, element_of(c_type), ldc});
}

// P is the letter in the names, and E the element that it stands for.
#define GRADER_BLAS_PRODUCTS(P, E, gemm_name)                                                    \
  int gemm_name(Blas* blas, int flip_a, int flip_b, int m, int n, int k, const void* alpha,      \
                const void* a, int lda, const void* b, int ldb, const void* beta, void* c,       \
                int ldc) {                                                                       \
    return gemm({"cublas" #P "gemm", blas, E}, m, n, k, alpha, {a, E, lda, flip_a},              \
                {b, E, ldb, flip_b}, beta, {c, E, ldc});                                         \
  }                                                                                              \
  int cublas##P##gemmStridedBatched(Blas* blas, int flip_a, int flip_b, int m, int n, int k,     \
                                    const void* alpha, const void* a, int lda, int64_t a_stride, \
                                    const void* b, int ldb, int64_t b_stride, const void* beta,  \
                                    void* c, int ldc, int64_t c_stride, int batch) {             \
    return gemm({__func__, blas, E}, m, n, k, alpha, {a, E, lda, flip_a, a_stride},              \
                {b, E, ldb, flip_b, b_stride}, beta, {c, E, ldc, 0, c_stride}, batch);           \
  }                                                                                              \
  int cublas##P##gemmBatched(Blas* blas, int flip_a, int flip_b, int m, int n, int k,            \
                             const void* alpha, const void* a, int lda, const void* b, int ldb,  \
                             const void* beta, const void* c, int ldc, int batch) {              \
    return gemm({__func__, blas, E}, m, n, k, alpha, {a, E, lda, flip_a, 0, true},               \
                {b, E, ldb, flip_b, 0, true}, beta, {c, E, ldc, 0, 0, true}, batch);             \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define GRADER_BLAS(P, p, E, T)                                                                    \
  int cublas##P##gemv_v2(Blas* blas, int flip, int m, int n, const T* alpha, const T* a, int lda,  \
                         const T* x, int x_step, const T* beta, T* y, int y_step) {                \
    return gemv({"cublas" #P "gemv", blas, E}, m, n, alpha, {a, E, lda, flip}, x, x_step, beta, y, \
                y_step);                                                                           \
  }                                                                                                \
  int cublas##P##ger_v2(Blas* blas, int m, int n, const T* alpha, const T* x, int x_step,          \
                        const T* y, int y_step, T* a, int lda) {                                   \
    return ger({"cublas" #P "ger", blas, E}, m, n, alpha, x, x_step, y, y_step, {a, E, lda});      \
  }                                                                                                \
  int cublas##P##geam(Blas* blas, int flip_a, int flip_b, int m, int n, const T* alpha,            \
                      const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc) {    \
    return geam({__func__, blas, E}, m, n, alpha, {a, E, lda, flip_a}, beta, {b, E, ldb, flip_b},  \
                {c, E, ldc});                                                                      \
  }                                                                                                \
  int cublas##P##axpy_v2(Blas* blas, int n, const T* alpha, const T* x, int x_step, T* y,          \
                         int y_step) {                                                             \
    Routine routine("cublas" #P "axpy", blas, E);                                                  \
    const Matrix sum = column(y, E, n, y_step);                                                    \
    return routine.add(routine.factor(alpha), column(x, E, n, x_step), {1}, sum, sum, n, 1);       \
  }                                                                                                \
  int cublas##P##scal_v2(Blas* blas, int n, const T* alpha, T* x, int step) {                      \
    Routine routine("cublas" #P "scal", blas, E);                                                  \
    const Matrix scaled = column(x, E, n, step);                                                   \
    return routine.add(routine.factor(alpha), scaled, {}, {}, scaled, step > 0 ? n : 0, 1);        \
  }                                                                                                \
  int cublas##P##copy_v2(Blas* blas, int n, const T* x, int x_step, T* y, int y_step) {            \
    return Routine("cublas" #P "copy", blas, E)                                                    \
        .add({1}, column(x, E, n, x_step), {}, {}, column(y, E, n, y_step), n, 1);                 \
  }                                                                                                \
  int cublas##P##swap_v2(Blas* blas, int n, T* x, int x_step, T* y, int y_step) {                  \
    return Routine("cublas" #P "swap", blas, E)                                                    \
        .swap(column(x, E, n, x_step), column(y, E, n, y_step), n);                                \
  }                                                                                                \
  int cublas##P##dot_v2(Blas* blas, int n, const T* x, int x_step, const T* y, int y_step,         \
                        T* result) {                                                               \
    return Routine("cublas" #P "dot", blas, E)                                                     \
        .reduce(Kind::kDot, column(x, E, n, x_step), column(y, E, n, y_step), n, result);          \
  }                                                                                                \
  GRADER_BLAS_REDUCTION(P##nrm2, kNorm, E, T)                                                      \
  GRADER_BLAS_REDUCTION(P##asum, kAbsoluteSum, E, T)                                               \
  GRADER_BLAS_REDUCTION(I##p##amax, kLargest, E, int)                                              \
  GRADER_BLAS_REDUCTION(I##p##amin, kSmallest, E, int)

#define GRADER_BLAS_REDUCTION(name, kind, E, Result)                                  \
  int cublas##name##_v2(Blas* blas, int n, const void* x, int step, Result* result) { \
    return Routine("cublas" #name, blas, E)                                           \
        .reduce(Kind::kind, column(x, E, n, step), {}, n, result);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

GRADER_BLAS_PRODUCTS(H, Element::kHalf, cublasHgemm)
GRADER_BLAS_PRODUCTS(S, Element::kFloat, cublasSgemm_v2)
GRADER_BLAS_PRODUCTS(D, Element::kDouble, cublasDgemm_v2)
GRADER_BLAS(S, s, Element::kFloat, float)
GRADER_BLAS(D, d, Element::kDouble, double)

}  // extern "C"
}  // namespace grader::runtime
