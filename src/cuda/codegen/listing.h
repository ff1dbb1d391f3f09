// What the GPU back end makes of one shader. Needs no GPU.
#pragma once

#include <string>

#include "ir/root_signature.h"
#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::cuda {

struct ShaderListing {
  std::string statistics;
  std::string ir;
  std::string ptx;  // a ray-tracing shader is listed as the kernel of a pipeline that holds nothing else
};

// Consumes a front end's module.
Result<ShaderListing> listShader(llvm::Module& module, const RootSignature& root);

}  // namespace rl::cuda
