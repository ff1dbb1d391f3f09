// What all devices decide alike about a ray launch, on the host.
#pragma once

#include <algorithm>

#include "abi/tracing.h"
#include "device/device.h"

namespace rl {

// The largest frame of each stage in a pipeline.
class FrameSizes {
 public:
  void add(Stage stage, uint64_t size) { largest_[size_t(stage)] = std::max(largest_[size_t(stage)], size); }

  // What Vulkan grants a pipeline that sets no stack size.
  uint64_t defaultStackSize(uint32_t recursionDepth) const;

  // The bytes of stack that each invocation of the launch may use.
  Result<uint32_t> stackSizeOf(const Launch& launch) const;

 private:
  std::array<uint64_t, kStageCount> largest_{};
};

// The workgroups, or the invocations of a ray launch, that run.
struct LaunchedPart {
  std::array<uint32_t, 3> first, size;
};

LaunchedPart partOf(const Launch& launch);

// All but the spare pages.
abi::DispatchGlobals globalsOf(const Launch& launch, uint32_t stackSize);

ShaderIdentifier toBytes(abi::Identifier identifier);

std::string describe(const abi::Fault& fault, const abi::DispatchGlobals& globals);

// The loss of the device, with the description and the launch ID.
Error explain(const abi::Fault& fault, const abi::DispatchGlobals& globals);

}  // namespace rl
