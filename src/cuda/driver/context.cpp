#include "cuda/driver/context.h"

#include <dlfcn.h>

namespace rl::cuda {
namespace {

template <class Function>
Status lookUp(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (!function) return unsupported("the NVIDIA driver is too old: it lacks ", name);
  return {};
}

ErrorKind kindOf(api::Code code) {
  if (code == api::kOutOfMemory) return ErrorKind::OutOfMemory;
  if (code == api::kJitCompilerNotFound || code == api::kLaunchOutOfResources) return ErrorKind::Unsupported;
  bool fault = (code >= api::kFirstFault && code <= api::kLastFault) || code == api::kUnknown;
  return fault ? ErrorKind::DeviceLost : ErrorKind::Internal;
}

}  // namespace

Result<std::unique_ptr<Context>> Context::open() {
  auto context = std::make_unique<Context>();
  RL_TRY(context->loadLibrary());
  api::Code code = context->cuInit(0);
  if (code == api::kNoDevice || code == api::kStubLibrary) return unsupported("there is no NVIDIA GPU");
  if (Status started = context->check(code, "start CUDA"); !started)
    return unsupported(started.error().message);
  RL_TRY(context->check(context->cuDeviceGet(&context->device_, 0), "find the GPU"));
  RL_TRY(context->check(context->cuDevicePrimaryCtxRetain(&context->primary_, context->device_),
                        "open the GPU"));
  RL_TRY(context->call("create a CUDA stream", &Context::cuStreamCreate, &context->stream_,
                       api::kStreamNonBlocking));
  return context;
}

Context::~Context() {
  if (stream_) invoke(&Context::cuStreamDestroy, stream_);
  if (primary_) cuDevicePrimaryCtxRelease(device_);
}

Status Context::loadLibrary() {
  // It is never closed, because its threads outlive every context.
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library) return unsupported("there is no NVIDIA driver: ", dlerror());
#define RL_LOOK_UP(name, suffix, ...) RL_TRY(lookUp(library, #name suffix, name));
  RL_CUDA_FUNCTIONS(RL_LOOK_UP)
#undef RL_LOOK_UP
  return {};
}

Status Context::check(api::Code code, std::string_view purpose) const {
  if (code == api::kSuccess) return {};
  if (code == api::kUnsupportedPtxVersion)
    return unsupported("the NVIDIA driver is too old for the PTX that Raylathe generates");
  const char* text = nullptr;
  cuGetErrorString(code, &text);
  ErrorKind kind = kindOf(code);
  // A fault belongs to earlier work, not to the call that learns of it.
  std::string what = kind == ErrorKind::DeviceLost ? "the GPU has failed" : "cannot " + std::string(purpose);
  return makeError(kind, what, ": ", text ? text : "unknown error", " (CUDA error ", int(code), ")");
}

}  // namespace rl::cuda
