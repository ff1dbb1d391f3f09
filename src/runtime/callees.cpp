#include "runtime/callees.h"

#include <set>

#include "ir/ops.h"
#include "passes/inline_callees.h"
#include "runtime/compilation.h"

namespace rl {
namespace {

// A caller reads all its callees, also those that the pass then finds no use for. These limits keep that a
// small part of the time to compile, and keep large pipelines linear.
constexpr size_t kMostShaders = passes::kMostCallees + 1;
constexpr size_t kMostCalleesOfOne = 8;
constexpr unsigned kMostInstructions = 2500;

struct Role {
  Stage stage;
  bool traces, calls, isSmallLeaf;

  bool mayEnter(const Role& other) const {
    if (!other.isSmallLeaf) return false;
    if (other.stage == Stage::Callable) return calls;
    return traces && (other.stage == Stage::Miss || other.stage == Stage::ClosestHit);
  }
};

Result<Role> findRole(llvm::Module& module) {
  auto uses = [&](ir::Op op) { return module.getFunction(ir::infoOf(op).name) != nullptr; };
  return Role{*ir::stageOf(*ir::shadersOf(module).front()), uses(ir::Op::Trace), uses(ir::Op::Call),
              module.getInstructionCount() <= kMostInstructions && llvm::all_of(module, passes::isLeaf)};
}

}  // namespace

std::vector<std::vector<uint32_t>> chooseCallees(Device& device, std::span<const ShaderSource> shaders,
                                                 std::span<const GroupDescription> groups, CacheUse& use) {
  std::vector<std::vector<uint32_t>> callees(shaders.size());
  std::set<uint32_t> mains;
  for (const GroupDescription& group : groups)
    if (group.main) mains.insert(*group.main);
  if (!device.inlinesCallees() || mains.size() < 2 || mains.size() > kMostShaders) return callees;

  std::vector<std::optional<Role>> roles(shaders.size());
  device.workers().forEach(shaders.size(), [&](size_t index) {
    if (mains.contains(index)) roles[index] = factOf(device, shaders[index], use, "role", findRole);
  });
  for (uint32_t caller : mains) {
    std::vector<uint32_t>& own = callees[caller];
    for (uint32_t callee : mains)
      if (roles[caller] && roles[callee] && roles[caller]->mayEnter(*roles[callee])) own.push_back(callee);
    // Of many materials each is seldom hit, but there are few ways to miss.
    if (own.size() > kMostCalleesOfOne)
      std::erase_if(own, [&](uint32_t callee) { return roles[callee]->stage != Stage::Miss; });
    if (own.size() > kMostCalleesOfOne) own.clear();
  }
  return callees;
}

}  // namespace rl
