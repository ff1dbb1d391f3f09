#include "cuda/codegen/kernel_shape.h"

#include <algorithm>

#include "support/align.h"

namespace rl::cuda {
namespace {

// Chosen by measurement on an H100: more threads hide more latency than the spills cost. Larger blocks sort
// better.
constexpr uint32_t kRegisters = 80, kRegroupedRegisters = 64;
constexpr uint32_t kBlockSize = 128, kRegroupedBlockSize = 1024;

// The driver reserves local memory for every thread that the GPU could hold.
constexpr uint64_t kMostLocalStack = 4 << 10;
// Beyond this, a block is one warp, so that its stacks fit in memory.
constexpr uint64_t kMostStackInBlocks = 64 << 10;
constexpr uint32_t kModestDepth = 8;

// An estimate of where regrouping pays: the instructions of all closest-hit shaders but the largest.
constexpr uint64_t kLeastDivergence = 4000;

bool diverges(const Program& program) {
  uint64_t sum = 0, largest = 0;
  for (const Program::Member& member : program.members()) {
    if (member.code->stage != Stage::ClosestHit) continue;
    sum += member.code->instructions;
    largest = std::max<uint64_t>(largest, member.code->instructions);
  }
  return sum - largest >= kLeastDivergence;
}

void shapeWorkgroups(const Program& program, KernelShape& shape) {
  const uint32_t* size = shape.plan.workgroupSize;
  shape.plan.blockSize = size[0] * size[1] * size[2];
  shape.sharedBytes = program.members().front().code->workgroupMemory;
}

void shapeQueries(KernelShape& shape) {
  shape.plan.blockSize = kBlockSize;
  shape.registers = kRegisters;
}

void shapeRays(const Program& program, uint32_t stackSize, KernelShape& shape) {
  auto need = [&](uint32_t depth) {
    uint64_t granted = alignUp(program.frames().defaultStackSize(depth), abi::kFrameAlignment);
    return program.stackNeed(std::max<uint64_t>(stackSize, granted));
  };
  Plan& plan = shape.plan;
  bool isHuge = need(1) > kMostStackInBlocks;
  plan.regroups = !isHuge && diverges(program);
  plan.hasLocalStack = !plan.regroups && need(1) <= kMostLocalStack;
  plan.blockSize = isHuge ? kWarpSize : plan.regroups ? kRegroupedBlockSize : kBlockSize;
  shape.localStack = plan.hasLocalStack ? std::min(need(kModestDepth), kMostLocalStack) : 0;
  shape.sharedBytes = plan.regroups ? sharedBytesToRegroup(plan.blockSize) : 0;
  shape.registers = plan.regroups ? kRegroupedRegisters : kRegisters;
}

}  // namespace

KernelShape shapeFor(const Program& program, uint32_t stackSize) {
  KernelShape shape{program.plan()};
  if (program.kind() == KernelKind::Rays) {
    shapeRays(program, stackSize, shape);
    return shape;
  }
  shape.plan.hasLocalStack = true;
  shape.localStack = program.stackNeed(0);
  program.kind() == KernelKind::Queries ? shapeQueries(shape) : shapeWorkgroups(program, shape);
  return shape;
}

}  // namespace rl::cuda
