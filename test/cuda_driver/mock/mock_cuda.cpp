#include "cuda_driver/mock/mock_cuda.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <new>

#include "cuda/driver/api.h"

namespace rl::test::mock_cuda {
namespace {

using namespace cuda::api;

constexpr int kUsualArchitecture = 90;
constexpr std::align_val_t kAlignment{256};
constexpr auto kInvalidContext = Code(201);

std::mutex mutex;
std::map<std::string, int> failures;
std::atomic<int> gpuArchitecture = kUsualArchitecture;
std::atomic<int> resources = 0;
thread_local int currentContexts = 0;

Code outcomeOf(const char* function) {
  std::scoped_lock lock(mutex);
  return Code(failures[function]);
}

// For the functions that need a context. `work` runs unless the call fails.
template <class Work>
Code run(const char* function, const Work& work) {
  const Code code = currentContexts > 0 ? outcomeOf(function) : kInvalidContext;
  if (code == kSuccess) work();
  return code;
}

Code run(const char* function) {
  return run(function, [] {});
}

template <class T, class Value>
Code give(T* result, Value value) {
  *result = value;
  return kSuccess;
}

void* acquire(size_t size = 1) {
  ++resources;
  return operator new(size, kAlignment);
}

Code release(void* resource) {
  --resources;
  operator delete(resource, kAlignment);
  return kSuccess;
}

void* pointerTo(uint64_t address) { return reinterpret_cast<void*>(address); }

}  // namespace

void fail(const std::string& function, int code) {
  std::scoped_lock lock(mutex);
  failures[function] = code;
}

void setArchitecture(int architecture) { gpuArchitecture = architecture; }

void reset() {
  std::scoped_lock lock(mutex);
  failures.clear();
  gpuArchitecture = kUsualArchitecture;
}

int resourcesInUse() { return resources; }

extern "C" {

#define RL_DECLARE(name, suffix, ...) Code name(__VA_ARGS__) asm(#name suffix);
RL_CUDA_FUNCTIONS(RL_DECLARE)
#undef RL_DECLARE

Code cuInit(unsigned) { return outcomeOf(__func__); }
Code cuGetErrorString(Code, const char** text) { return give(text, "the mock's error"); }

Code cuDeviceGet(int* device, int) { return give(device, 0); }
Code cuDeviceGetName(char* name, int size, int) {
  std::snprintf(name, size, "Mock GPU");
  return kSuccess;
}
Code cuDeviceGetUuid(uint8_t* uuid, int) { return give(uuid, 1); }
Code cuDeviceGetAttribute(int* value, DeviceAttribute attribute, int) {
  if (attribute == kCapabilityMajor) return give(value, gpuArchitecture / 10);
  if (attribute == kCapabilityMinor) return give(value, gpuArchitecture % 10);
  return give(value, 2);
}
Code cuDeviceTotalMem(size_t* size, int) { return give(size, size_t{1} << 32); }

Code cuDevicePrimaryCtxRetain(Handle* context, int) {
  if (Code code = outcomeOf(__func__)) return code;
  ++resources;
  return give(context, &resources);
}
Code cuDevicePrimaryCtxRelease(int) {
  --resources;
  return kSuccess;
}
Code cuCtxPushCurrent(Handle) {
  ++currentContexts;
  return kSuccess;
}
Code cuCtxPopCurrent(Handle*) { return currentContexts-- > 0 ? kSuccess : kInvalidContext; }

Code cuStreamCreate(Handle* stream, unsigned) {
  return run(__func__, [&] { *stream = acquire(); });
}
Code cuStreamDestroy(Handle stream) { return release(stream); }
Code cuStreamSynchronize(Handle) { return run(__func__); }

Code cuMemAlloc(uint64_t* address, size_t size) {
  return run(__func__, [&] { *address = reinterpret_cast<uint64_t>(acquire(size)); });
}
Code cuMemFree(uint64_t address) { return release(pointerTo(address)); }
Code cuMemHostAlloc(void** memory, size_t size, unsigned) {
  return run(__func__, [&] { *memory = acquire(size); });
}
Code cuMemHostGetDevicePointer(uint64_t* address, void* memory, unsigned) {
  return run(__func__, [&] { *address = reinterpret_cast<uint64_t>(memory); });
}
Code cuMemFreeHost(void* memory) { return release(memory); }

Code cuMemcpyAsync(uint64_t to, uint64_t from, size_t size, Handle) {
  return run(__func__, [&] { std::memcpy(pointerTo(to), pointerTo(from), size); });
}
Code cuMemcpyHtoDAsync(uint64_t to, const void* from, size_t size, Handle) {
  return run(__func__, [&] { std::memcpy(pointerTo(to), from, size); });
}
Code cuMemcpyDtoHAsync(void* to, uint64_t from, size_t size, Handle) {
  return run(__func__, [&] { std::memcpy(to, pointerTo(from), size); });
}
Code cuMemsetD8Async(uint64_t to, uint8_t value, size_t size, Handle) {
  return run(__func__, [&] { std::memset(pointerTo(to), value, size); });
}
Code cuMemsetD32Async(uint64_t to, unsigned value, size_t count, Handle) {
  return run(__func__, [&] { std::fill_n(static_cast<unsigned*>(pointerTo(to)), count, value); });
}

Code cuModuleLoadDataEx(Handle* module, const void*, unsigned count, const JitOption* names,
                        uintptr_t* values) {
  auto valueOf = [&](JitOption name) { return values[std::find(names, names + count, name) - names]; };
  const Code code = run(__func__, [&] { *module = acquire(); });
  if (code != kSuccess)
    std::snprintf(static_cast<char*>(pointerTo(valueOf(kJitErrorLog))), valueOf(kJitErrorLogSize),
                  "the log's first line\nand its second");
  return code;
}
Code cuModuleUnload(Handle module) { return release(module); }
Code cuModuleGetFunction(Handle* function, Handle module, const char*) { return give(function, module); }
// Its modules have no variables.
Code cuModuleGetGlobal(uint64_t*, size_t*, Handle, const char*) { return kUnknown; }
Code cuFuncSetAttribute(Handle, FunctionAttribute, int) { return run(__func__); }
Code cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, Handle, int, size_t) { return give(blocks, 1); }

Code cuLaunchKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle,
                    const void* const*, void**) {
  return run(__func__);
}
Code cuLaunchCooperativeKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                               Handle, const void* const*) {
  return run(__func__);
}

}  // extern "C"

}  // namespace rl::test::mock_cuda
