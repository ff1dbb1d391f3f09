// libcuda, the primary context of its first GPU, and a stream.
#pragma once

#include <memory>
#include <string_view>

#include "cuda/driver/api.h"
#include "support/result.h"

namespace rl::cuda {

class Context : public api::Functions {
 public:
  static Result<std::unique_ptr<Context>> open();
  Context() = default;
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  int device() const { return device_; }
  api::Handle stream() const { return stream_; }

  // The context is current only during the call, because the application may use CUDA too.
  template <class Function, class... Arguments>
  api::Code invoke(Function api::Functions::* function, Arguments... arguments) const {
    if (api::Code pushed = cuCtxPushCurrent(primary_)) return pushed;
    api::Code code = (this->*function)(arguments...);
    api::Handle popped = nullptr;
    cuCtxPopCurrent(&popped);
    return code;
  }

  // `purpose` completes "cannot ...".
  template <class Function, class... Arguments>
  Status call(std::string_view purpose, Function api::Functions::* function, Arguments... arguments) const {
    return check(invoke(function, arguments...), purpose);
  }
  Status check(api::Code code, std::string_view purpose) const;

 private:
  Status loadLibrary();

  int device_ = 0;
  api::Handle primary_ = nullptr;
  api::Handle stream_ = nullptr;
};

}  // namespace rl::cuda
