// The cuBLAS calls that do no arithmetic: handles, their settings, statuses and copies.
#include "runtime/blas.h"

namespace grader::runtime {
namespace {

CodeText blas_text_of(int status) {
  constexpr CodeText kTexts[] = {
      {0, "CUBLAS_STATUS_SUCCESS", "success"},
      {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
      {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
      {7, "CUBLAS_STATUS_INVALID_VALUE",
       "an unsupported value or parameter was passed to the function"},
      {8, "CUBLAS_STATUS_ARCH_MISMATCH",
       "the function requires an architectural feature absent from the device"},
      {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
      {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
      {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
      {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
      {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
  };
  return text_of(status, kTexts, "unrecognized status");
}

template <class T>
BlasStatus set(const char* name, Blas* blas, T Blas::*setting, T value) {
  if (blas == nullptr) return refuse_handle(name);
  blas->*setting = value;
  return kBlasSuccess;
}

template <class T>
BlasStatus get(const char* name, const Blas* blas, T Blas::*setting, T* value) {
  if (blas == nullptr) return refuse_handle(name);
  if (value == nullptr) return refuse(name, kBlasInvalid, "the pointer for its result is null");
  *value = blas->*setting;
  return kBlasSuccess;
}

BlasStatus move_columns(const Call& call, bool asynchronous, int rows, int columns,
                        int element_bytes, const void* from, int from_leading, void* to,
                        int to_leading) {
  if (rows < 0 || columns < 0 || element_bytes <= 0 || from_leading <= 0 || to_leading <= 0) {
    return refuse(call.name, kBlasInvalid, "a size is negative, or a step or element size is 0");
  }
  const size_t size = element_bytes;
  const Copy copy = row_copy(to, to_leading * size, from, from_leading * size, rows * size, columns,
                             cudaMemcpyDefault, asynchronous);
  return submit(call, copy_work(copy)) == cudaSuccess ? kBlasSuccess : kMappingError;
}

}  // namespace

extern "C" {

int cublasCreate_v2(Blas** blas) {
  if (blas == nullptr)
    return refuse("cublasCreate", kBlasInvalid, "pass the handle's address, with &");
  *blas = new Blas();
  return sticky_status() == cudaSuccess ? kBlasSuccess : kNotInitialized;
}

int cublasDestroy_v2(Blas* blas) {
  if (blas == nullptr) return refuse_handle("cublasDestroy");
  delete blas;
  return cudaDeviceSynchronize() == cudaSuccess ? kBlasSuccess : kBlasFailed;
}

int cublasSetStream_v2(Blas* blas, cudaStream_t stream) {
  return set("cublasSetStream", blas, &Blas::stream, stream);
}

int cublasGetStream_v2(Blas* blas, cudaStream_t* stream) {
  return get("cublasGetStream", blas, &Blas::stream, stream);
}

int cublasSetPointerMode_v2(Blas* blas, int mode) {
  if (mode != 0 && mode != 1)
    return refuse("cublasSetPointerMode", kBlasInvalid, "there is no such mode");
  return set("cublasSetPointerMode", blas, &Blas::scalars_on_device, mode);
}

int cublasGetPointerMode_v2(Blas* blas, int* mode) {
  return get("cublasGetPointerMode", blas, &Blas::scalars_on_device, mode);
}

int cublasSetMathMode(Blas* blas, int mode) { return set(__func__, blas, &Blas::math_mode, mode); }
int cublasGetMathMode(Blas* blas, int* mode) { return get(__func__, blas, &Blas::math_mode, mode); }

int cublasSetWorkspace_v2(Blas* blas, void* /*memory*/, size_t /*bytes*/) {
  return blas == nullptr ? refuse_handle("cublasSetWorkspace") : kBlasSuccess;
}

const char* cublasGetStatusName(int status) { return blas_text_of(status).name; }
const char* cublasGetStatusString(int status) { return blas_text_of(status).description; }

// Set and Get differ only in the direction, which the pointers tell.
#define GRADER_BLAS_COPIES(Verb)                                                                   \
  int cublas##Verb##Matrix(int rows, int columns, int bytes, const void* a, int lda, void* b,      \
                           int ldb) {                                                              \
    return move_columns(blas_call(__func__, nullptr), false, rows, columns, bytes, a, lda, b,      \
                        ldb);                                                                      \
  }                                                                                                \
  int cublas##Verb##MatrixAsync(int rows, int columns, int bytes, const void* a, int lda, void* b, \
                                int ldb, cudaStream_t stream) {                                    \
    return move_columns(blas_call(__func__, stream), true, rows, columns, bytes, a, lda, b, ldb);  \
  }                                                                                                \
  int cublas##Verb##Vector(int n, int bytes, const void* x, int x_step, void* y, int y_step) {     \
    return move_columns(blas_call(__func__, nullptr), false, 1, n, bytes, x, x_step, y, y_step);   \
  }                                                                                                \
  int cublas##Verb##VectorAsync(int n, int bytes, const void* x, int x_step, void* y, int y_step,  \
                                cudaStream_t stream) {                                             \
    return move_columns(blas_call(__func__, stream), true, 1, n, bytes, x, x_step, y, y_step);     \
  }

GRADER_BLAS_COPIES(Set)
GRADER_BLAS_COPIES(Get)

}  // extern "C"
}  // namespace grader::runtime
