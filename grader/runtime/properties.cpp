// What the one device says about itself. The figures are an H100's, apart from its memory.
#include <cstring>
#include <map>

#include "runtime/client.h"

namespace grader::runtime {
namespace {

// Most figures are both a property and an attribute.
struct Description {
  cudaDeviceProp properties{};
  std::map<cudaDeviceAttr, size_t> attributes;  // A feature that is not listed is absent.
};

Description describe_device() {
  Description device;
  auto& [p, a] = device;
  std::strncpy(p.name, "Simulated NVIDIA H100", sizeof p.name);
  p.totalGlobalMem = ask({"cudaGetDeviceProperties"}, Op::kMemoryInfo).second;
  a[cudaDevAttrComputeCapabilityMajor] = p.major = 9;
  a[cudaDevAttrComputeCapabilityMinor] = p.minor = 0;
  a[cudaDevAttrMultiProcessorCount] = p.multiProcessorCount = kMultiprocessors;
  a[cudaDevAttrWarpSize] = p.warpSize = 32;
  a[cudaDevAttrMaxThreadsPerBlock] = p.maxThreadsPerBlock = 1024;
  a[cudaDevAttrMaxThreadsPerMultiProcessor] = p.maxThreadsPerMultiProcessor = 2048;
  a[cudaDevAttrMaxBlocksPerMultiprocessor] = p.maxBlocksPerMultiProcessor = 32;
  a[cudaDevAttrMaxBlockDimX] = p.maxThreadsDim[0] = 1024;
  a[cudaDevAttrMaxBlockDimY] = p.maxThreadsDim[1] = 1024;
  a[cudaDevAttrMaxBlockDimZ] = p.maxThreadsDim[2] = 64;
  a[cudaDevAttrMaxGridDimX] = p.maxGridSize[0] = INT32_MAX;
  a[cudaDevAttrMaxGridDimY] = p.maxGridSize[1] = 65535;
  a[cudaDevAttrMaxGridDimZ] = p.maxGridSize[2] = 65535;
  a[cudaDevAttrMaxRegistersPerBlock] = p.regsPerBlock = 65536;
  a[cudaDevAttrMaxRegistersPerMultiprocessor] = p.regsPerMultiprocessor = 65536;
  a[cudaDevAttrSingleToDoublePrecisionPerfRatio] = 2;

  a[cudaDevAttrMaxSharedMemoryPerBlock] = p.sharedMemPerBlock = kDefaultSharedBytes;
  a[cudaDevAttrMaxSharedMemoryPerBlockOptin] = p.sharedMemPerBlockOptin = kMaxSharedBytes;
  a[cudaDevAttrReservedSharedMemoryPerBlock] = p.reservedSharedMemPerBlock = kReservedSharedBytes;
  a[cudaDevAttrMaxSharedMemoryPerMultiprocessor] = p.sharedMemPerMultiprocessor =
      kMaxSharedBytes + kReservedSharedBytes;
  a[cudaDevAttrTotalConstantMemory] = p.totalConstMem = 65536;
  a[cudaDevAttrMaxPitch] = p.memPitch = INT32_MAX;
  a[cudaDevAttrGlobalMemoryBusWidth] = p.memoryBusWidth = 5120;
  a[cudaDevAttrL2CacheSize] = p.l2CacheSize = 50 << 20;
  a[cudaDevAttrMaxPersistingL2CacheSize] = p.persistingL2CacheMaxSize = 30 << 20;
  a[cudaDevAttrMaxAccessPolicyWindowSize] = p.accessPolicyMaxWindowSize = 128 << 20;
  a[cudaDevAttrAsyncEngineCount] = p.asyncEngineCount = 3;

  a[cudaDevAttrSurfaceAlignment] = p.surfaceAlignment = kPitchAlignment;
  a[cudaDevAttrTextureAlignment] = p.textureAlignment = kPitchAlignment;
  a[cudaDevAttrTexturePitchAlignment] = p.texturePitchAlignment = 32;
  a[cudaDevAttrMaxTexture1DWidth] = p.maxTexture1D = 131072;
  a[cudaDevAttrMaxTexture2DWidth] = p.maxTexture2D[0] = 131072;
  a[cudaDevAttrMaxTexture2DHeight] = p.maxTexture2D[1] = 65536;
  a[cudaDevAttrMaxTexture3DWidth] = p.maxTexture3D[0] = 16384;
  a[cudaDevAttrMaxTexture3DHeight] = p.maxTexture3D[1] = 16384;
  a[cudaDevAttrMaxTexture3DDepth] = p.maxTexture3D[2] = 16384;
  a[cudaDevAttrMaxTexture1DLinearWidth] = 1 << 28;
  a[cudaDevAttrMaxTexture2DLinearWidth] = p.maxTexture2DLinear[0] = 131072;
  a[cudaDevAttrMaxTexture2DLinearHeight] = p.maxTexture2DLinear[1] = 65000;
  a[cudaDevAttrMaxTexture2DLinearPitch] = p.maxTexture2DLinear[2] = 2097120;
  a[cudaDevAttrMaxTexture1DLayeredWidth] = p.maxTexture1DLayered[0] = 32768;
  a[cudaDevAttrMaxTexture1DLayeredLayers] = p.maxTexture1DLayered[1] = 2048;
  a[cudaDevAttrMaxTexture2DLayeredWidth] = p.maxTexture2DLayered[0] = 32768;
  a[cudaDevAttrMaxTexture2DLayeredHeight] = p.maxTexture2DLayered[1] = 32768;
  a[cudaDevAttrMaxTexture2DLayeredLayers] = p.maxTexture2DLayered[2] = 2048;

  a[cudaDevAttrCanMapHostMemory] = p.canMapHostMemory = 1;
  a[cudaDevAttrConcurrentKernels] = p.concurrentKernels = 1;
  a[cudaDevAttrEccEnabled] = p.ECCEnabled = 1;
  a[cudaDevAttrUnifiedAddressing] = p.unifiedAddressing = 1;
  a[cudaDevAttrStreamPrioritiesSupported] = p.streamPrioritiesSupported = 1;
  a[cudaDevAttrGlobalL1CacheSupported] = p.globalL1CacheSupported = 1;
  a[cudaDevAttrLocalL1CacheSupported] = p.localL1CacheSupported = 1;
  a[cudaDevAttrManagedMemory] = p.managedMemory = 1;
  a[cudaDevAttrConcurrentManagedAccess] = p.concurrentManagedAccess = 1;
  a[cudaDevAttrComputePreemptionSupported] = p.computePreemptionSupported = 1;
  a[cudaDevAttrCanUseHostPointerForRegisteredMem] = p.canUseHostPointerForRegisteredMem = 1;
  a[cudaDevAttrHostRegisterSupported] = p.hostRegisterSupported = 1;
  a[cudaDevAttrCooperativeLaunch] = p.cooperativeLaunch = 1;
  a[cudaDevAttrMemoryPoolsSupported] = p.memoryPoolsSupported = 1;

  constexpr int kClockKilohertz = 1'980'000, kMemoryClockKilohertz = 2'619'000;
#if CUDART_VERSION < 13000
  a[cudaDevAttrClockRate] = p.clockRate = kClockKilohertz;
  a[cudaDevAttrMemoryClockRate] = p.memoryClockRate = kMemoryClockKilohertz;
  a[cudaDevAttrGpuOverlap] = p.deviceOverlap = 1;
#else
  // Where older_cuda.h looks for the fields that CUDA 13 removed.
  a[cudaDevAttrClockRate] = p.reserved[0] = kClockKilohertz;
  a[cudaDevAttrMemoryClockRate] = p.reserved[1] = kMemoryClockKilohertz;
  a[cudaDevAttrGpuOverlap] = p.reserved[2] = 1;
#endif
  return device;
}

}  // namespace

cudaError_t check_device(const Call& call, int device) {
  if (device == 0) return cudaSuccess;
  return complain(call, cudaErrorInvalidDevice,
                  "there is no device " + std::to_string(device) + "; the only one is 0");
}

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) { return give({__func__}, count, 1); }
cudaError_t cudaGetDevice(int* device) { return give({__func__}, device, 0); }
cudaError_t cudaSetDevice(int device) { return check_device({__func__}, device); }

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return give({__func__}, device, 0);
}

cudaError_t cudaDriverGetVersion(int* version) { return give({__func__}, version, CUDART_VERSION); }

cudaError_t cudaRuntimeGetVersion(int* version) {
  return give({__func__}, version, CUDART_VERSION);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
  const Call call{"cudaGetDeviceProperties"};
  if (const cudaError_t status = check_device(call, device)) return status;
  return give(call, result, describe_device().properties);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (const cudaError_t status = check_device({__func__}, device)) return status;
  if (attribute < cudaDevAttrMaxThreadsPerBlock || attribute >= cudaDevAttrMax) {
    return complain({__func__}, "there is no such attribute");
  }
  return give({__func__}, value, static_cast<int>(describe_device().attributes[attribute]));
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  if (const cudaError_t status = check_device({__func__}, device != 0 ? device : peer))
    return status;
  return give({__func__}, can, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  if (const cudaError_t status = check_device({__func__}, peer)) return status;
  return complain({__func__}, cudaErrorPeerAccessUnsupported, "a device is not its own peer");
}

}  // extern "C"
}  // namespace grader::runtime
