// Matches a launch's arguments to parameters, checks them, and lays them out.
#pragma once

#include "library/root_layout.h"
#include "library/signature.h"

namespace raylathe {

struct BoundArguments {
  // The start of a binding's elements; the rest are null.
  struct Descriptors {
    uint32_t tableOffset;
    Bytes bytes;
  };

  Bytes constants;  // push constants, or a kernel's packed arguments
  std::vector<Descriptors> descriptors;
  std::vector<Buffer> values;  // that were given for uniform buffers
};

// A kernel has an empty `root`. An error lists the parameters.
Result<BoundArguments> bindArguments(const Device& device, const Signature& signature,
                                     const rl::RootSignature& root, size_t constantSize,
                                     const Arguments& arguments);

}  // namespace raylathe
