// The names of resources, and how buffers are laid out.
#pragma once

#include "frontend/dxil/metadata.h"
#include "frontend/dxil/reader.h"

namespace rl::dxil {

// With what can be told from the declaration alone.
ShaderResource describe(const Declaration& resource);

// In the order of the metadata. Members have names and signs only if the module has kept its annotations.
std::vector<ShaderResource> describeResources(const llvm::Module& module, const Metadata& metadata);

}  // namespace rl::dxil
