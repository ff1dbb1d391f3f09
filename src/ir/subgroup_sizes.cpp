#include "ir/subgroup_sizes.h"

#include "ir/shader.h"

namespace rl::ir {
namespace {

constexpr const char* kLeast = "rl.least-subgroup-size";
constexpr const char* kMost = "rl.most-subgroup-size";

}  // namespace

void setSubgroupSizes(llvm::Function& shader, SubgroupSizes sizes) {
  setNumber(shader, kLeast, sizes.least);
  setNumber(shader, kMost, sizes.most);
}

Status checkSubgroupSize(llvm::Module& module, uint32_t size) {
  for (const llvm::Function* shader : shadersOf(module)) {
    uint32_t least = numberOf(*shader, kLeast), most = numberOf(*shader, kMost);
    if (shader->hasFnAttribute(kLeast) && (size < least || size > most))
      return unsupported("a wave size of ", least, most > least ? " to " + std::to_string(most) : "",
                         " is not supported: this device's subgroups have ", size, " lanes");
  }
  return {};
}

}  // namespace rl::ir
