// The program-scope variables that the kernels of one OpenCL build share: a copy for each device.
#pragma once

#include <mutex>

#include "library/states.h"
#include "runtime/opencl/kernels.h"

namespace raylathe {

class SharedVariables {
 public:
  // Null if the program has none.
  Result<const rl::Memory*> on(const Device& device, const rl::opencl::Program& program) {
    if (!program.variables.size) return nullptr;
    std::scoped_lock lock(mutex_);
    for (const Copy& copy : copies_)
      if (&backEndOf(copy.device) == &backEndOf(device)) return copy.memory.get();
    copies_.push_back({device, RL_TRY(rl::createVariables(backEndOf(device), program))});
    return copies_.back().memory.get();
  }

 private:
  struct Copy {
    Device device;
    std::unique_ptr<rl::Memory> memory;
  };

  std::mutex mutex_;
  std::vector<Copy> copies_;
};

}  // namespace raylathe
