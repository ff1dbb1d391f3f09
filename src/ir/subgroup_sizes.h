// The sizes of subgroup that a shader was written for. A target with another size refuses it.
#pragma once

#include <llvm/IR/Module.h>

#include "support/result.h"

namespace rl::ir {

struct SubgroupSizes {
  uint32_t least, most;
};

void setSubgroupSizes(llvm::Function& shader, SubgroupSizes sizes);
Status checkSubgroupSize(llvm::Module& module, uint32_t size);

}  // namespace rl::ir
