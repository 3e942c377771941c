// Allocation of every kind of memory.
#include <algorithm>
#include <cstring>
#include <map>

#include "runtime/capture.h"

namespace grader::runtime {
namespace {

struct Registration {
  size_t bytes;
  uint64_t mirror;  // 0 until a kernel needs it.
};
using Registrations = std::map<uint64_t, Registration>;

struct PinnedFlags : std::map<uint64_t, unsigned> {};  // By address.

// Only memory from a stream's pool may come and go while a graph is being captured.
cudaError_t check_capture_for(const Call& call, MemoryKind kind) {
  const bool allowed = kind == MemoryKind::kPooled || kind == MemoryKind::kMirror;
  return allowed ? cudaSuccess : check_unsafe_call(call);
}

cudaError_t allocate(const Call& call, MemoryKind kind, void** pointer, size_t bytes) {
  if (const cudaError_t status = check_capture_for(call, kind)) return status;
  if (pointer != nullptr) *pointer = nullptr;
  return ask_for(pointer, call, Op::kAllocate, Allocation{kind, 0, bytes});
}

cudaError_t release(const Call& call, MemoryKind kind, const void* pointer) {
  if (const cudaError_t status = check_capture_for(call, kind)) return status;
  return ask(call, Op::kFree, Allocation{kind, address_of(pointer)}).status;
}

cudaError_t allocate_pinned(const Call& call, void** pointer, size_t bytes, unsigned flags) {
  if (flags > (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined)) {
    return complain_of_flags(call, flags);
  }
  const Lock lock(library_mutex());
  const cudaError_t status = allocate(call, MemoryKind::kPinned, pointer, bytes);
  if (status == cudaSuccess) lasting<PinnedFlags>()[address_of(*pointer)] = flags;
  return status;
}

// The answer's second value is where the allocation or registered range starts.
Answer find_page_locked(const Call& call, const void* pointer) {
  const Answer answer = ask(call, Op::kDescribe, Value{address_of(pointer)});
  const auto kind = static_cast<MemoryKind>(answer.first);
  if (answer.status != cudaSuccess || kind == MemoryKind::kPinned ||
      kind == MemoryKind::kRegistered) {
    return answer;
  }
  return {complain(call, "the memory did not come from cudaHostAlloc or cudaHostRegister")};
}

cudaError_t allocate_rows(const Call& call, MemoryKind kind, void** pointer, size_t* pitch,
                          size_t width, size_t rows) {
  if (pitch == nullptr) return complain_of_null(call);
  if (width > SIZE_MAX - kPitchAlignment) {
    return complain(call, "the width is impossibly large; was it negative?");
  }
  *pitch = rows == 0 ? 0 : (width + kPitchAlignment - 1) / kPitchAlignment * kPitchAlignment;
  size_t bytes = 0;
  if (__builtin_mul_overflow(*pitch, rows, &bytes)) bytes = SIZE_MAX;
  return allocate(call, kind, pointer, bytes);
}

cudaError_t allocate_array(const Call& call, cudaArray_t* array,
                           const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags) {
  if (array == nullptr || format == nullptr) return complain_of_null(call);
  if ((flags & cudaArrayCubemap) != 0) unsupported("a cubemap");
  cudaArray made{{}, extent, *format, flags};
  if (made.texel_bytes() == 0 || (format->z != 0 && format->w == 0)) {
    return complain(call, cudaErrorInvalidChannelDescriptor, "a texel has 1, 2 or 4 channels");
  }
  constexpr size_t kWidestArray = 131072;
  if (extent.width == 0 || extent.width > kWidestArray) {
    return complain(call, "an array is from 1 to 131,072 texels wide");
  }
  const size_t height = std::max<size_t>(extent.height, 1);
  void* texels = nullptr;
  size_t pitch = 0;
  const cudaError_t status =
      allocate_rows(call, MemoryKind::kArray, &texels, &pitch, made.row_bytes(),
                    height * std::max<size_t>(extent.depth, 1));
  made.texels = {address_of(texels), pitch, pitch * height};
  if (status == cudaSuccess) *array = new cudaArray(made);
  return status;
}

}  // namespace

uint64_t mirror_address(const Call& call, uint64_t host_address) {
  const Lock lock(library_mutex());
  auto& registrations = lasting<Registrations>();
  auto found = registrations.upper_bound(host_address);
  if (found == registrations.begin()) return 0;
  auto& [start, registration] = *--found;
  if (host_address - start >= registration.bytes) return 0;
  if (registration.mirror == 0) {
    void* mirror = nullptr;
    if (allocate(call, MemoryKind::kMirror, &mirror, registration.bytes) != cudaSuccess) return 0;
    registration.mirror = address_of(mirror);
  }
  return registration.mirror + (host_address - start);
}

cudaError_t ask_with_mirrors(const Call& call, Op op, std::string_view head,
                             std::string_view rest) {
  const StoppedClocks stopped;
  for (const auto& [start, range] : lasting<Registrations>()) {
    if (range.mirror != 0) std::memcpy(pointer_to(range.mirror), pointer_to(start), range.bytes);
  }
  const cudaError_t status = exchange(call, op, head, rest).status;
  for (const auto& [start, range] : lasting<Registrations>()) {
    if (range.mirror == 0) continue;
    // Memory that was registered to be read may not be writable.
    if (std::memcmp(pointer_to(start), pointer_to(range.mirror), range.bytes) == 0) continue;
    std::memcpy(pointer_to(start), pointer_to(range.mirror), range.bytes);
  }
  return status;
}

extern "C" {

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return allocate({__func__}, MemoryKind::kDevice, pointer, bytes);
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost) {
    return complain_of_flags({__func__}, flags);
  }
  return allocate({__func__}, MemoryKind::kManaged, pointer, bytes);
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return allocate_pinned({__func__}, pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  // The C++ form of cudaMallocHost comes here too.
  return allocate_pinned({flags == 0 ? "cudaMallocHost" : __func__}, pointer, bytes, flags);
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return allocate({__func__, stream}, MemoryKind::kPooled, pointer, bytes);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return allocate({__func__, stream}, MemoryKind::kPooled, pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
  return allocate_rows({__func__}, MemoryKind::kDevice, pointer, pitch, width, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  if (pointer == nullptr) return complain_of_null({__func__});
  *pointer = {nullptr, 0, extent.width, extent.height};
  return allocate_rows({__func__}, MemoryKind::kDevice, &pointer->ptr, &pointer->pitch,
                       extent.width, extent.height * extent.depth);
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return allocate_array({__func__}, array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return allocate_array({__func__}, array, format, extent, flags);
}

cudaError_t cudaFree(void* pointer) { return release({__func__}, MemoryKind::kDevice, pointer); }

cudaError_t cudaFreeHost(void* pointer) {
  return release({__func__}, MemoryKind::kPinned, pointer);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  if (is_captured(stream)) unsupported("cudaFreeAsync inside a graph");
  return release({__func__, stream}, MemoryKind::kPooled, pointer);
}

// The descriptor stays, so that a second free or a later use is reported, and is no crash.
cudaError_t cudaFreeArray(cudaArray_t array) {
  if (array == nullptr) return sticky_status();
  return release({__func__}, MemoryKind::kArray, pointer_to(array->texels.address));
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  if (flags >= 2 * cudaHostRegisterReadOnly) return complain_of_flags({__func__}, flags);
  const Lock lock(library_mutex());
  const Allocation range{MemoryKind::kRegistered, address_of(pointer), bytes};
  const cudaError_t status = ask({__func__}, Op::kRegister, range).status;
  if (status != cudaSuccess) return status;
  lasting<Registrations>()[range.address] = {bytes, 0};
  lasting<PinnedFlags>()[range.address] = flags;
  return status;
}

cudaError_t cudaHostUnregister(void* pointer) {
  const Lock lock(library_mutex());
  const Allocation range{MemoryKind::kRegistered, address_of(pointer)};
  const cudaError_t status = ask({__func__}, Op::kUnregister, range).status;
  if (status != cudaSuccess) return status;
  const uint64_t mirror = lasting<Registrations>()[range.address].mirror;
  lasting<Registrations>().erase(range.address);
  return mirror == 0 ? status : release({__func__}, MemoryKind::kMirror, pointer_to(mirror));
}

// Addresses are unified: a kernel may use the host's pointer to any page-locked memory.
cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned flags) {
  if (flags != 0) return complain_of_flags({__func__}, flags);
  if (const cudaError_t status = find_page_locked({__func__}, on_host).status) return status;
  return give({__func__}, on_device, on_host);
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  const Lock lock(library_mutex());
  const Answer answer = find_page_locked({__func__}, pointer);
  if (answer.status != cudaSuccess) return answer.status;
  return give({__func__}, flags, lasting<PinnedFlags>()[answer.second] | cudaHostAllocMapped);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  if (attributes == nullptr) return complain_of_null({__func__});
  const Answer answer = ask({__func__}, Op::kDescribe, Value{address_of(pointer)});
  void* const same = const_cast<void*>(pointer);
  switch (static_cast<MemoryKind>(answer.first)) {
    case MemoryKind::kPageable:
      *attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
      break;
    case MemoryKind::kManaged:
      *attributes = {cudaMemoryTypeManaged, 0, same, same};
      break;
    case MemoryKind::kPinned:
    case MemoryKind::kRegistered:
      *attributes = {cudaMemoryTypeHost, 0, same, same};
      break;
    default:
      *attributes = {cudaMemoryTypeDevice, 0, same, nullptr};
  }
  return answer.status;
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  const Answer answer = ask({__func__}, Op::kMemoryInfo);
  if (free_bytes != nullptr) *free_bytes = answer.first;
  if (total_bytes != nullptr) *total_bytes = answer.second;
  return answer.status;
}

cudaError_t cudaDeviceReset() {
  const Lock lock(library_mutex());
  lasting<Registrations>().clear();
  reset_settings();
  return ask({__func__}, Op::kReset).status;
}

#if CUDART_VERSION < 13000
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
#endif

}  // extern "C"
}  // namespace grader::runtime
