// The part of the CUDA driver API that we use. Names and values are those of NVIDIA's cuda.h.
#pragma once

#include <cstddef>
#include <cstdint>

namespace rl::cuda::api {

enum Code : int {
  kSuccess = 0,
  kOutOfMemory = 2,
  kStubLibrary = 34,
  kNoDevice = 100,
  kJitCompilerNotFound = 221,
  kUnsupportedPtxVersion = 222,
  kFirstFault = 700,  // from here to kLastFault, a kernel has failed
  kLaunchOutOfResources = 701,
  kLastFault = 719,
  kUnknown = 999,
};

enum DeviceAttribute : int {
  kMultiprocessorCount = 16,
  kCapabilityMajor = 75,
  kCapabilityMinor = 76,
};

enum FunctionAttribute : int { kMaxDynamicSharedBytes = 8 };

enum JitOption : int { kJitMaxRegisters = 0, kJitErrorLog = 5, kJitErrorLogSize = 6 };

constexpr unsigned kStreamNonBlocking = 1;
constexpr unsigned kHostAllocDeviceMap = 2;

using Handle = void*;

// X(name, the suffix of its current version, parameters...)
#define RL_CUDA_FUNCTIONS(X)                                                                           \
  X(cuInit, "", unsigned)                                                                              \
  X(cuGetErrorString, "", Code, const char**)                                                          \
  X(cuDeviceGet, "", int*, int)                                                                        \
  X(cuDeviceGetName, "", char*, int, int)                                                              \
  X(cuDeviceGetUuid, "_v2", uint8_t*, int)                                                             \
  X(cuDeviceGetAttribute, "", int*, DeviceAttribute, int)                                              \
  X(cuDeviceTotalMem, "_v2", size_t*, int)                                                             \
  X(cuDevicePrimaryCtxRetain, "", Handle*, int)                                                        \
  X(cuDevicePrimaryCtxRelease, "_v2", int)                                                             \
  X(cuCtxPushCurrent, "_v2", Handle)                                                                   \
  X(cuCtxPopCurrent, "_v2", Handle*)                                                                   \
  X(cuStreamCreate, "", Handle*, unsigned)                                                             \
  X(cuStreamDestroy, "_v2", Handle)                                                                    \
  X(cuStreamSynchronize, "", Handle)                                                                   \
  X(cuMemAlloc, "_v2", uint64_t*, size_t)                                                              \
  X(cuMemFree, "_v2", uint64_t)                                                                        \
  X(cuMemHostAlloc, "", void**, size_t, unsigned)                                                      \
  X(cuMemHostGetDevicePointer, "_v2", uint64_t*, void*, unsigned)                                      \
  X(cuMemFreeHost, "", void*)                                                                          \
  X(cuMemcpyAsync, "", uint64_t, uint64_t, size_t, Handle)                                             \
  X(cuMemcpyHtoDAsync, "_v2", uint64_t, const void*, size_t, Handle)                                   \
  X(cuMemcpyDtoHAsync, "_v2", void*, uint64_t, size_t, Handle)                                         \
  X(cuMemsetD8Async, "", uint64_t, uint8_t, size_t, Handle)                                            \
  X(cuMemsetD32Async, "", uint64_t, unsigned, size_t, Handle)                                          \
  X(cuModuleLoadDataEx, "", Handle*, const void*, unsigned, const JitOption*, uintptr_t*)              \
  X(cuModuleUnload, "", Handle)                                                                        \
  X(cuModuleGetFunction, "", Handle*, Handle, const char*)                                             \
  X(cuModuleGetGlobal, "_v2", uint64_t*, size_t*, Handle, const char*)                                 \
  X(cuFuncSetAttribute, "", Handle, FunctionAttribute, int)                                            \
  X(cuOccupancyMaxActiveBlocksPerMultiprocessor, "", int*, Handle, int, size_t)                        \
  X(cuLaunchKernel, "", Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,  \
    Handle, const void* const*, void**)                                                                \
  X(cuLaunchCooperativeKernel, "", Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, Handle, const void* const*)

struct Functions {
#define RL_DECLARE(name, suffix, ...) Code (*name)(__VA_ARGS__) = nullptr;
  RL_CUDA_FUNCTIONS(RL_DECLARE)
#undef RL_DECLARE
};

}  // namespace rl::cuda::api
