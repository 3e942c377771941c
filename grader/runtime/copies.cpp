// Every copy and set, each turned into one request for a box of bytes.
#include <algorithm>
#include <cstring>

#include "runtime/client.h"

namespace grader::runtime {
namespace {

cudaError_t perform(const Call& call, Copy copy) {
  const StoppedClocks stopped;
  copy.target_block = host_block_at(copy.to.address);
  copy.source_block = host_block_at(copy.from.address);
  const Answer answer = ask(call, Op::kCopy, copy);
  const auto transfer = static_cast<Transfer>(answer.first);
  if (answer.status != cudaSuccess || transfer == Transfer::kNothing) return answer.status;

  // A bad host pointer then faults in memcpy, between messages, and is reported with its line.
  static char packed[kMaxPayload];
  static const Stack no_stack{};
  const uint64_t total = copy.extent.bytes();
  for (uint64_t begin = 0; begin < total; begin += kMaxPayload) {
    const uint64_t end = std::min<uint64_t>(total, begin + kMaxPayload);
    const char* piece = packed;
    if (transfer == Transfer::kDownload) {
      piece = ask({call.name, nullptr, &no_stack}, Op::kDownload).payload.data();
    } else {
      for_each_run(copy.from, copy.extent, begin, end, [&](uint64_t at, uint64_t i, uint64_t n) {
        std::memcpy(packed + (i - begin), pointer_to(at), n);
      });
    }
    if (transfer == Transfer::kUpload) {
      tell(Op::kUpload, {packed, end - begin});
    } else {
      for_each_run(copy.to, copy.extent, begin, end, [&](uint64_t at, uint64_t i, uint64_t n) {
        std::memcpy(pointer_to(at), piece + (i - begin), n);
      });
    }
  }
  return cudaSuccess;
}

cudaError_t perform(const Call& call, Fill fill) {
  const Lock lock(library_mutex());
  const uint64_t mirror = mirror_address(call, fill.to.address);
  if (mirror == 0) return ask(call, Op::kFill, fill).status;
  fill.to.address = mirror;
  return ask_with_mirrors(call, Op::kFill, bytes_of(fill));
}

cudaError_t submit_copy(const Call& call, const Copy& copy) {
  return submit(call, copy_work(copy));
}

cudaError_t check_device_side(const Call& call, const Copy& copy, bool is_target,
                              const std::string& what) {
  const Direction crossing = is_target ? Direction::kHostToDevice : Direction::kDeviceToHost;
  if (copy.direction == crossing || copy.direction == Direction::kDeviceToDevice ||
      copy.direction == Direction::kInferred) {
    return cudaSuccess;
  }
  return complain(call, cudaErrorInvalidMemcpyDirection, "the " + what + " is on the device");
}

cudaError_t copy_symbol(const Call& call, const void* symbol, size_t offset, bool to_symbol,
                        Copy copy) {
  if (copy.extent.width == 0) return sticky_status();
  const Answer found = find_symbol(call, symbol);
  if (found.status != cudaSuccess) return found.status;
  if (offset > found.second || copy.extent.width > found.second - offset) {
    return complain(call, "it copies " + std::to_string(copy.extent.width) + " bytes at offset " +
                              std::to_string(offset) + ", but the variable has " +
                              std::to_string(found.second));
  }
  if (const cudaError_t status = check_device_side(call, copy, to_symbol, "symbol")) return status;
  (to_symbol ? copy.to : copy.from).address = found.first + offset;
  return submit_copy(call, copy);
}

Pitched within(Pitched place, size_t byte, size_t row, size_t slice) {
  place.address += byte + row * place.row_pitch + slice * place.slice_pitch;
  return place;
}

// Makes the rows of the array that start at `byte` and `row` one side of the copy.
cudaError_t set_array_side(const Call& call, cudaArray_const_t array, size_t byte, size_t row,
                           bool to_array, Copy& copy) {
  if (array == nullptr) return complain_of_null_array(call);
  if (byte + copy.extent.width > array->row_bytes()) {
    return complain(call, "the rows are wider than the array's");
  }
  (to_array ? copy.to : copy.from) = within(array->texels, byte, row, 0);
  return check_device_side(call, copy, to_array, "array");
}

cudaError_t copy_array(const Call& call, cudaArray_const_t array, size_t byte, size_t row,
                       bool to_array, Copy copy) {
  if (const cudaError_t status = set_array_side(call, array, byte, row, to_array, copy)) {
    return status;
  }
  return submit_copy(call, copy);
}

// The old calls take an array as one long row.
cudaError_t copy_flat_array(const Call& call, cudaArray_const_t array, size_t byte, size_t row,
                            bool to_array, const Copy& flat) {
  if (array == nullptr) return complain_of_null_array(call);
  const size_t row_bytes = array->row_bytes();
  const size_t start = row * row_bytes + byte;
  const size_t all = row_bytes * std::max<size_t>(array->extent.height, 1);
  if (start > all || flat.extent.width > all - start) {
    return complain(call, "it passes the end of the array");
  }
  // At most the end of a row, whole rows, and the start of a row.
  for (size_t done = 0; done < flat.extent.width;) {
    const size_t column = (start + done) % row_bytes;
    const size_t left = flat.extent.width - done;
    const size_t width = std::min(left, row_bytes - column);
    Copy part = flat;
    part.extent = {width, width == row_bytes ? left / row_bytes : 1, 1};
    Pitched& other = to_array ? part.from : part.to;
    other = {other.address + done, width};
    const size_t part_row = (start + done) / row_bytes;
    if (const cudaError_t status = copy_array(call, array, column, part_row, to_array, part)) {
      return status;
    }
    done += part.extent.bytes();
  }
  return cudaSuccess;
}

cudaError_t copy_box(const Call& call, const cudaMemcpy3DParms* parameters, bool asynchronous) {
  if (parameters == nullptr) return complain(call, "the parameters are null");
  return submit(call, copy_work(*parameters, asynchronous));
}

cudaError_t copy_between(const Call& call, int to_device, int from_device, const Copy& copy) {
  if (const cudaError_t status = check_device(call, to_device != 0 ? to_device : from_device)) {
    return status;
  }
  return submit_copy(call, copy);
}

Pitched place_of(const cudaPitchedPtr& pointer) {
  return {address_of(pointer.ptr), pointer.pitch, pointer.pitch * pointer.ysize};
}

bool holds(cudaArray_t array, cudaPos at, const cudaExtent& box) {
  const auto fits = [](size_t start, size_t length, size_t size) {
    return start + length <= std::max<size_t>(size, 1);
  };
  return array == nullptr || (fits(at.x, box.width, array->extent.width) &&
                              fits(at.y, box.height, array->extent.height) &&
                              fits(at.z, box.depth, array->extent.depth));
}

cudaError_t set_bytes(const Call& call, Pitched to, int value, Extent extent, bool asynchronous) {
  return submit(call, fill_work({to, extent, static_cast<uint32_t>(value), 1, asynchronous}));
}

}  // namespace

Work copy_work(const Copy& copy) {
  return {cudaGraphNodeTypeMemcpy, [copy](const Call& call) { return perform(call, copy); }};
}

// Where an array takes part, widths are in its texels; otherwise in bytes.
Work copy_work(const cudaMemcpy3DParms& parameters, bool asynchronous) {
  const auto side = [](cudaArray_t array, const cudaPitchedPtr& pointer, cudaPos at) {
    return array != nullptr ? within(array->texels, at.x * array->texel_bytes(), at.y, at.z)
                            : within(place_of(pointer), at.x, at.y, at.z);
  };
  const cudaArray* array = parameters.dstArray ? parameters.dstArray : parameters.srcArray;
  const cudaExtent& extent = parameters.extent;
  if (!holds(parameters.dstArray, parameters.dstPos, extent) ||
      !holds(parameters.srcArray, parameters.srcPos, extent)) {
    return {cudaGraphNodeTypeMemcpy,
            [](const Call& call) { return complain(call, "the box reaches outside the array"); }};
  }
  // The runtime knows where an array lies, and corrects a kind that says otherwise.
  const bool infers = array != nullptr && parameters.kind <= cudaMemcpyDefault;
  return copy_work(
      {side(parameters.dstArray, parameters.dstPtr, parameters.dstPos),
       side(parameters.srcArray, parameters.srcPtr, parameters.srcPos),
       {extent.width * (array != nullptr ? array->texel_bytes() : 1), extent.height, extent.depth},
       infers ? Direction::kInferred : static_cast<Direction>(parameters.kind),
       asynchronous});
}

Work fill_work(const Fill& fill) {
  return {cudaGraphNodeTypeMemset, [fill](const Call& call) { return perform(call, fill); }};
}

// Defines a call, and its Async form, which also takes a stream. Both return `outcome`, an
// expression of the parameters, `call` and `asynchronous`.
#define GRADER_WITH_ASYNC(name, parameters, outcome)                     \
  cudaError_t name(GRADER_LIST parameters) {                             \
    const Call call{__func__};                                           \
    constexpr bool asynchronous = false;                                 \
    return outcome;                                                      \
  }                                                                      \
  cudaError_t name##Async(GRADER_LIST parameters, cudaStream_t stream) { \
    const Call call{__func__, stream};                                   \
    constexpr bool asynchronous = true;                                  \
    return outcome;                                                      \
  }
#define GRADER_LIST(...) __VA_ARGS__

extern "C" {

GRADER_WITH_ASYNC(cudaMemcpy, (void* to, const void* from, size_t bytes, cudaMemcpyKind kind),
                  submit_copy(call, plain_copy(to, from, bytes, kind, asynchronous)))

GRADER_WITH_ASYNC(cudaMemcpy2D,
                  (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                   size_t height, cudaMemcpyKind kind),
                  submit_copy(call, row_copy(to, to_pitch, from, from_pitch, width, height, kind,
                                             asynchronous)))

GRADER_WITH_ASYNC(cudaMemcpy3D, (const cudaMemcpy3DParms* parameters),
                  copy_box(call, parameters, asynchronous))

GRADER_WITH_ASYNC(cudaMemcpyPeer,
                  (void* to, int to_device, const void* from, int from_device, size_t bytes),
                  copy_between(call, to_device, from_device,
                               plain_copy(to, from, bytes, cudaMemcpyDeviceToDevice, asynchronous)))

GRADER_WITH_ASYNC(cudaMemcpyToSymbol,
                  (const void* symbol, const void* from, size_t bytes, size_t offset,
                   cudaMemcpyKind kind),
                  copy_symbol(call, symbol, offset, true,
                              plain_copy(nullptr, from, bytes, kind, asynchronous)))

GRADER_WITH_ASYNC(cudaMemcpyFromSymbol,
                  (void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
                  copy_symbol(call, symbol, offset, false,
                              plain_copy(to, nullptr, bytes, kind, asynchronous)))

GRADER_WITH_ASYNC(cudaMemcpy2DToArray,
                  (cudaArray_t to, size_t byte, size_t row, const void* from, size_t pitch,
                   size_t width, size_t height, cudaMemcpyKind kind),
                  copy_array(call, to, byte, row, true,
                             row_copy(nullptr, 0, from, pitch, width, height, kind, asynchronous)))

GRADER_WITH_ASYNC(cudaMemcpy2DFromArray,
                  (void* to, size_t pitch, cudaArray_const_t from, size_t byte, size_t row,
                   size_t width, size_t height, cudaMemcpyKind kind),
                  copy_array(call, from, byte, row, false,
                             row_copy(to, pitch, nullptr, 0, width, height, kind, asynchronous)))

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_byte, size_t to_row,
                                     cudaArray_const_t from, size_t from_byte, size_t from_row,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  Copy copy = row_copy(nullptr, 0, nullptr, 0, width, height, kind, false);
  if (const cudaError_t status =
          set_array_side({__func__}, from, from_byte, from_row, false, copy)) {
    return status;
  }
  return copy_array({__func__}, to, to_byte, to_row, true, copy);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t byte, size_t row, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return copy_flat_array({__func__}, to, byte, row, true,
                         plain_copy(nullptr, from, bytes, kind, false));
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t byte, size_t row,
                                size_t bytes, cudaMemcpyKind kind) {
  return copy_flat_array({__func__}, from, byte, row, false,
                         plain_copy(to, nullptr, bytes, kind, false));
}

GRADER_WITH_ASYNC(cudaMemset, (void* to, int value, size_t bytes),
                  set_bytes(call, {address_of(to), bytes}, value, {bytes, 1, 1}, asynchronous))

GRADER_WITH_ASYNC(cudaMemset2D, (void* to, size_t pitch, int value, size_t width, size_t height),
                  set_bytes(call, {address_of(to), pitch}, value, {width, height, 1}, asynchronous))

GRADER_WITH_ASYNC(cudaMemset3D, (cudaPitchedPtr to, int value, cudaExtent box),
                  set_bytes(call, place_of(to), value, {box.width, box.height, box.depth},
                            asynchronous))

}  // extern "C"
}  // namespace grader::runtime
