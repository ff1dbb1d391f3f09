#pragma once

#include "library/signature.h"
#include "raylathe/program.h"

namespace raylathe {

using Sides = std::array<uint32_t, 3>;

// Refuses a grid that is negative or past the limits.
Result<Sides> sidesOf(const Extent& extent);

struct ProgramState {
  ProgramState(const Device& owner, Signature parameters) : device(owner), signature(std::move(parameters)) {}
  virtual ~ProgramState() = default;

  virtual Result<Sides> groupSizeOf(const Extent& size, const LaunchOptions& options) const = 0;
  // `groups` counts workgroups.
  virtual Status launch(const Extent& size, const GridPart& groups, const Arguments& arguments,
                        const LaunchOptions& options) const = 0;

  Device device;
  Signature signature;
};

Result<Program> createComputeProgram(const Device& device, const Shader& shader,
                                     const ProgramOptions& options);
Program createKernelProgram(const Device& device, const Shader& kernel);

}  // namespace raylathe
