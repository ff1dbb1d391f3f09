#include "passes/expand_scans.h"

#include "ir/continuations.h"
#include "ir/shader.h"
#include "ir/values.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

using ir::ScanKind;
using ir::ScanOperator;

// Shuffles from fixed lanes are cheap in a vector. For a warp, their 32 predicates would not fit its
// registers.
constexpr unsigned kMostLanesInOrder = 8;

Constant* identityOf(ScanOperator scanOperator, Type* type) {
  unsigned bits = type->getScalarSizeInBits();
  switch (scanOperator) {
    case ScanOperator::Multiply:
      return type->isIntegerTy() ? ConstantInt::get(type, 1) : ConstantFP::get(type, 1);
    case ScanOperator::SMin:
      return ConstantInt::get(type, APInt::getSignedMaxValue(bits));
    case ScanOperator::SMax:
      return ConstantInt::get(type, APInt::getSignedMinValue(bits));
    case ScanOperator::UMin:
    case ScanOperator::And:
      return Constant::getAllOnesValue(type);
    case ScanOperator::FMin:
    case ScanOperator::FMax:
      return ConstantFP::getInfinity(type, scanOperator == ScanOperator::FMax);
    default:
      return Constant::getNullValue(type);
  }
}

Value* combine(IRBuilderBase& builder, ScanOperator scanOperator, Value* a, Value* b) {
  bool isInteger = a->getType()->isIntegerTy();
  switch (scanOperator) {
    case ScanOperator::Add:
      return isInteger ? builder.CreateAdd(a, b) : builder.CreateFAdd(a, b);
    case ScanOperator::Multiply:
      return isInteger ? builder.CreateMul(a, b) : builder.CreateFMul(a, b);
    case ScanOperator::SMin:
      return builder.CreateBinaryIntrinsic(Intrinsic::smin, a, b);
    case ScanOperator::SMax:
      return builder.CreateBinaryIntrinsic(Intrinsic::smax, a, b);
    case ScanOperator::UMin:
      return builder.CreateBinaryIntrinsic(Intrinsic::umin, a, b);
    case ScanOperator::UMax:
      return builder.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
    case ScanOperator::FMin:
      return builder.CreateMinNum(a, b);
    case ScanOperator::FMax:
      return builder.CreateMaxNum(a, b);
    case ScanOperator::And:
      return builder.CreateAnd(a, b);
    case ScanOperator::Or:
      return builder.CreateOr(a, b);
    case ScanOperator::Xor:
      return builder.CreateXor(a, b);
  }
  llvm_unreachable("the lint checks operators");
}

Value* createLane(IRBuilderBase& builder) {
  std::optional<Stage> stage = ir::stageOf(*builder.GetInsertBlock()->getParent());
  if (!stage || isOfRayPipeline(*stage)) return ir::createOp(builder, ir::Op::SubgroupLane);
  return ir::createBuiltin(builder, ir::Builtin::SubgroupLane);
}

// One bit for each active lane that contributes to this lane's result.
Value* createContributors(IRBuilderBase& builder, const ir::SubgroupScanOp& scan, unsigned subgroupSize) {
  Value* lanes = ir::createOp(builder, ir::Op::SubgroupBallot, {builder.getTrue()});
  if (unsigned size = scan.clusterSize(); size && size < subgroupSize) {
    Value* first = builder.CreateAnd(createLane(builder), -size);
    lanes = builder.CreateAnd(lanes, builder.CreateShl(builder.getInt32((1u << size) - 1), first));
  }
  if (scan.kind() == ScanKind::Reduce) return lanes;
  Value* bound =
      builder.CreateShl(builder.getInt32(scan.kind() == ScanKind::Inclusive ? 2 : 1), createLane(builder));
  return builder.CreateAnd(lanes, builder.CreateSub(bound, builder.getInt32(1)));
}

// One ballot holds every lane's boolean, so no shuffle is needed.
Value* expandBoolean(IRBuilderBase& builder, const ir::SubgroupScanOp& scan, Value* contributors) {
  Value* votes =
      builder.CreateAnd(ir::createOp(builder, ir::Op::SubgroupBallot, {scan.value()}), contributors);
  if (scan.scanOperator() == ScanOperator::And) return builder.CreateICmpEQ(votes, contributors);
  if (scan.scanOperator() == ScanOperator::Or) return builder.CreateIsNotNull(votes);
  return builder.CreateTrunc(builder.CreateUnaryIntrinsic(Intrinsic::ctpop, votes), builder.getInt1Ty());
}

Value* shuffleFromLast(IRBuilderBase& builder, Value* value, Value* lanes) {
  Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, lanes, builder.getFalse());
  return ir::createOp(builder, ir::Op::SubgroupShuffle, {value, builder.CreateXor(zeros, 31)});
}

// Each step doubles the block within which lanes know their prefixes. A lane in the upper half of a block
// takes in the total of the lower half, which is the prefix of that half's last active lane.
Value* expandByBlocks(IRBuilderBase& builder, const ir::SubgroupScanOp& scan, unsigned subgroupSize) {
  Value* active = ir::createOp(builder, ir::Op::SubgroupBallot, {builder.getTrue()});
  Value* lane = createLane(builder);
  auto firstOfBlock = [&](unsigned size) {
    return builder.CreateShl(builder.getInt32(1), builder.CreateAnd(lane, -size));
  };
  Value* inclusive = scan.value();
  Value* exclusive = identityOf(scan.scanOperator(), scan.getType());
  unsigned cluster = scan.clusterSize() ? std::min(scan.clusterSize(), subgroupSize) : subgroupSize;
  for (unsigned half = 1; half < cluster; half *= 2) {
    Value* ownHalf = firstOfBlock(half);
    Value* lowerHalf = builder.CreateAnd(active, builder.CreateSub(ownHalf, firstOfBlock(2 * half)));
    Value* total = shuffleFromLast(builder, inclusive, lowerHalf);
    Value* hasLowerHalf = builder.CreateIsNotNull(lowerHalf);
    auto extend = [&](Value* prefix) {
      return builder.CreateSelect(hasLowerHalf, combine(builder, scan.scanOperator(), total, prefix), prefix);
    };
    inclusive = extend(inclusive);
    if (scan.kind() == ScanKind::Exclusive) exclusive = extend(exclusive);
  }
  if (scan.kind() != ScanKind::Reduce) return scan.kind() == ScanKind::Inclusive ? inclusive : exclusive;
  return shuffleFromLast(builder, inclusive, createContributors(builder, scan, subgroupSize));
}

Value* expand(IRBuilderBase& builder, const ir::SubgroupScanOp& scan, unsigned subgroupSize) {
  bool isBoolean = scan.getType()->isIntegerTy(1);
  if (!isBoolean && subgroupSize > kMostLanesInOrder) return expandByBlocks(builder, scan, subgroupSize);
  Value* contributors = createContributors(builder, scan, subgroupSize);
  if (isBoolean) return expandBoolean(builder, scan, contributors);
  Value* result = identityOf(scan.scanOperator(), scan.getType());
  for (unsigned lane = 0; lane < subgroupSize; ++lane) {
    Value* share = ir::createOp(builder, ir::Op::SubgroupShuffle, {scan.value(), builder.getInt32(lane)});
    Value* combined = combine(builder, scan.scanOperator(), result, share);
    result = builder.CreateSelect(createHasAny(builder, contributors, 1u << lane), combined, result);
  }
  return result;
}

}  // namespace

Expected<ExpandScansPass> ExpandScansPass::parse(StringRef parameters) {
  ExpandScansPass pass;
  if (parameters.empty()) return pass;
  if (parameters.getAsInteger(10, pass.subgroupSize) || !isPowerOf2_32(pass.subgroupSize) ||
      pass.subgroupSize > 32)
    return createStringError("the size of a subgroup must be a power of two up to 32");
  return pass;
}

PreservedAnalyses ExpandScansPass::run(Function& function, FunctionAnalysisManager&) const {
  auto lower = [&](IRBuilderBase& builder, const ir::SubgroupScanOp& scan) {
    return expand(builder, scan, subgroupSize);
  };
  return preserveControlFlow(lowerEach<ir::SubgroupScanOp>(function, lower));
}

}  // namespace rl::passes
