#include "frontend/common/subgroups.h"

#include "frontend/common/shader.h"

namespace rl::frontend {

Scalar lane(Builder& b) { return readBuiltin(b, ir::Builtin::SubgroupLane); }

Scalar firstLane(Builder& b) {
  return b.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, ballot(b, b.getTrue()), b.getFalse());
}

Scalar isFirstLane(Builder& b) {
  Scalar first = firstLane(b);
  return b.CreateICmpEQ(lane(b), first);
}

Scalar laneInCluster(Builder& b, Scalar index, Scalar size) {
  Scalar own = lane(b);
  Scalar changes = b.CreateXor(own, index);
  return b.CreateXor(own, b.CreateAnd(changes, b.CreateSub(size, b.getInt32(1))));
}

Scalar ballot(Builder& b, Scalar predicate) { return ir::createOp(b, ir::Op::SubgroupBallot, predicate); }
Scalar all(Builder& b, Scalar predicate) { return b.CreateIsNull(ballot(b, b.CreateNot(predicate))); }
Scalar any(Builder& b, Scalar predicate) { return b.CreateIsNotNull(ballot(b, predicate)); }

Scalar allEqual(Builder& b, const Leaves& leaves) {
  auto equal = [&](Scalar x, Scalar y) {
    return x->getType()->isIntegerTy() ? b.CreateICmpEQ(x, y) : b.CreateFCmpOEQ(x, y);
  };
  return all(b, b.CreateAnd(mapLeaves(equal, leaves, shuffle(b, leaves, firstLane(b)))));
}

Leaves shuffle(Builder& b, const Leaves& leaves, Scalar source) {
  return mapLeaves([&](Scalar x) { return ir::createOp(b, ir::Op::SubgroupShuffle, {x, source}); }, leaves);
}

Scalar scanLanes(Builder& b, Scalar x, ir::ScanOperator scanOperator, ir::ScanKind kind,
                 uint32_t clusterSize) {
  return ir::createOp(
      b, ir::Op::SubgroupScan,
      {x, b.getInt32(uint32_t(scanOperator)), b.getInt32(uint32_t(kind)), b.getInt32(clusterSize)});
}

}  // namespace rl::frontend
