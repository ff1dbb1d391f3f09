// The host's half of debugPrintfEXT on a GPU. One thread at a time may use it.
#pragma once

#include <functional>

#include "cuda/codegen/program.h"
#include "cuda/driver/gpu.h"

namespace rl::cuda {

using PrintSink = std::function<void(const std::string&)>;

class Printer {
 public:
  Printer(const Gpu& gpu, PrintSink sink) : gpu_(gpu), sink_(std::move(sink)) {}

  // The address of an empty buffer for the program's next launch, or 0 if it prints nothing.
  Result<uint64_t> prepare(const Program& program);

  // Waits for that launch.
  Status print(const Program& program);

 private:
  const Gpu& gpu_;
  PrintSink sink_;
  Allocation buffer_;
};

}  // namespace rl::cuda
