// Subgroup instructions, made of ballots, shuffles and scans.
#include "frontend/common/subgroups.h"

#include "frontend/spirv/instructions.h"

namespace rl::spirv {
namespace {

using ir::ScanOperator;

// After the scope. The instructions of SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote have none.
constexpr unsigned kFirst = 4;
constexpr unsigned kFirstUnscoped = 3;

Scalar predicateAt(Translator& t, unsigned word) { return t.scalar(word, t.b.getInt1Ty()); }

Scalar countZeros(Translator& t, llvm::Intrinsic::ID end, Scalar mask) {
  return t.b.CreateBinaryIntrinsic(end, mask, t.b.getFalse());
}

Leaves shuffleAt(Translator& t, unsigned word, Scalar source) {
  return shuffle(t, t.numbers(word, Number::Any), source);
}

Leaves shuffleRelative(Translator& t, llvm::Instruction::BinaryOps opcode, Scalar distance) {
  return shuffleAt(t, kFirst, t.b.CreateBinOp(opcode, lane(t), distance));
}

Leaves shuffleInCluster(Translator& t, Scalar index, Scalar size) {
  return shuffleAt(t, kFirst, laneInCluster(t, index, size));
}

Leaves rotate(Translator& t) {
  Scalar size = t.size() > kFirst + 2 ? t.index(kFirst + 2) : t.builtin(ir::Builtin::SubgroupSize);
  Scalar distance = t.index(kFirst + 1);
  return shuffleInCluster(t, t.b.CreateAdd(lane(t), distance), size);
}

// A ballot operand, without the bits of lanes that do not exist.
Scalar maskAt(Translator& t, unsigned word) {
  Scalar mask = t.leavesOf(word, t.b.getInt32Ty(), 4)[0];
  return t.b.CreateAnd(mask, lowBits(t, t.builtin(ir::Builtin::SubgroupSize)));
}

Scalar bitOf(Translator& t, Scalar index) {
  Scalar mask = maskAt(t, kFirst);
  return t.b.CreateTrunc(t.b.CreateLShr(mask, t.b.CreateAnd(index, 31)), t.b.getInt1Ty());
}

ir::ScanKind scanKind(Translator& t) {
  switch (spv::GroupOperation(t.word(kFirst))) {
    case spv::GroupOperation::Reduce:
    case spv::GroupOperation::ClusteredReduce:
      return ir::ScanKind::Reduce;
    case spv::GroupOperation::InclusiveScan:
      return ir::ScanKind::Inclusive;
    case spv::GroupOperation::ExclusiveScan:
      return ir::ScanKind::Exclusive;
    default:
      refuse("group operation ", t.word(kFirst));
  }
}

Scalar countBits(Translator& t) {
  Scalar mask = maskAt(t, kFirst + 1);
  if (ir::ScanKind kind = scanKind(t); kind != ir::ScanKind::Reduce)
    mask = t.b.CreateAnd(mask, lowBits(t, t.b.CreateAdd(lane(t), t.i32(kind == ir::ScanKind::Inclusive))));
  return t.b.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, mask);
}

Leaves scan(Translator& t, ScanOperator scanOperator, Number number) {
  uint64_t cluster = 0;
  if (spv::GroupOperation(t.word(kFirst)) == spv::GroupOperation::ClusteredReduce) {
    cluster = t.constant(kFirst + 2);
    require(std::has_single_bit(cluster) && cluster <= 128,
            "the cluster size must be a power of two up to 128");
  }
  ir::ScanKind kind = scanKind(t);
  return mapLeaves([&](Scalar x) { return scanLanes(t, x, scanOperator, kind, cluster); },
                   t.numbers(kFirst + 1, number));
}

Leaves asResult(Translator& t, Scalar number) {
  return {t.b.CreateZExtOrTrunc(number, t.resultLeaf(Number::Int))};
}

Leaves subgroupResult(Translator& t) {
  unsigned first = t.opcode() >= Op::OpSubgroupBallotKHR ? kFirstUnscoped : kFirst;
  switch (t.opcode()) {
    case Op::OpGroupNonUniformElect:
      return {isFirstLane(t)};
    case Op::OpGroupNonUniformAll:
    case Op::OpSubgroupAllKHR:
      return {all(t, predicateAt(t, first))};
    case Op::OpGroupNonUniformAny:
    case Op::OpSubgroupAnyKHR:
      return {any(t, predicateAt(t, first))};
    case Op::OpGroupNonUniformAllEqual:
    case Op::OpSubgroupAllEqualKHR:
      return {allEqual(t, t.numbers(first, Number::Any))};
    case Op::OpGroupNonUniformBroadcast:
    case Op::OpGroupNonUniformShuffle:
    case Op::OpSubgroupReadInvocationKHR:
      return shuffleAt(t, first, t.index(first + 1));
    case Op::OpGroupNonUniformBroadcastFirst:
    case Op::OpSubgroupFirstInvocationKHR:
      return shuffleAt(t, first, firstLane(t));
    case Op::OpGroupNonUniformBallot:
    case Op::OpSubgroupBallotKHR:
      return {ballot(t, predicateAt(t, first)), t.i32(0), t.i32(0), t.i32(0)};
    case Op::OpGroupNonUniformBallotFindLSB:
      return asResult(t, countZeros(t, llvm::Intrinsic::cttz, maskAt(t, kFirst)));
    case Op::OpGroupNonUniformBallotFindMSB:
      return asResult(t, t.b.CreateSub(t.i32(31), countZeros(t, llvm::Intrinsic::ctlz, maskAt(t, kFirst))));
      // clang-format off
    case Op::OpGroupNonUniformInverseBallot: return {bitOf(t, lane(t))};
    case Op::OpGroupNonUniformBallotBitExtract: return {bitOf(t, t.index(kFirst + 1))};
    case Op::OpGroupNonUniformBallotBitCount: return asResult(t, countBits(t));
    case Op::OpGroupNonUniformShuffleXor: return shuffleRelative(t, Binop::Xor, t.index(kFirst + 1));
    case Op::OpGroupNonUniformShuffleUp: return shuffleRelative(t, Binop::Sub, t.index(kFirst + 1));
    case Op::OpGroupNonUniformShuffleDown: return shuffleRelative(t, Binop::Add, t.index(kFirst + 1));
    case Op::OpGroupNonUniformQuadSwap: return shuffleRelative(t, Binop::Xor, t.i32(t.constant(kFirst + 1) + 1));
    case Op::OpGroupNonUniformQuadBroadcast: return shuffleInCluster(t, t.index(kFirst + 1), t.i32(4));
    case Op::OpGroupNonUniformIAdd: return scan(t, ScanOperator::Add, Number::Int);
    case Op::OpGroupNonUniformFAdd: return scan(t, ScanOperator::Add, Number::Float);
    case Op::OpGroupNonUniformIMul: return scan(t, ScanOperator::Multiply, Number::Int);
    case Op::OpGroupNonUniformFMul: return scan(t, ScanOperator::Multiply, Number::Float);
    case Op::OpGroupNonUniformSMin: return scan(t, ScanOperator::SMin, Number::Int);
    case Op::OpGroupNonUniformUMin: return scan(t, ScanOperator::UMin, Number::Int);
    case Op::OpGroupNonUniformFMin: return scan(t, ScanOperator::FMin, Number::Float);
    case Op::OpGroupNonUniformSMax: return scan(t, ScanOperator::SMax, Number::Int);
    case Op::OpGroupNonUniformUMax: return scan(t, ScanOperator::UMax, Number::Int);
    case Op::OpGroupNonUniformFMax: return scan(t, ScanOperator::FMax, Number::Float);
    case Op::OpGroupNonUniformBitwiseAnd: return scan(t, ScanOperator::And, Number::Int);
    case Op::OpGroupNonUniformBitwiseOr: return scan(t, ScanOperator::Or, Number::Int);
    case Op::OpGroupNonUniformBitwiseXor: return scan(t, ScanOperator::Xor, Number::Int);
    case Op::OpGroupNonUniformLogicalAnd: return scan(t, ScanOperator::And, Number::Bool);
    case Op::OpGroupNonUniformLogicalOr: return scan(t, ScanOperator::Or, Number::Bool);
    case Op::OpGroupNonUniformLogicalXor: return scan(t, ScanOperator::Xor, Number::Bool);
    case Op::OpGroupNonUniformRotateKHR: return rotate(t);
    default: refuse("the instruction");
      // clang-format on
  }
}

bool isSubgroupInstruction(Op opcode) {
  return (opcode >= Op::OpGroupNonUniformElect && opcode <= Op::OpGroupNonUniformQuadSwap) ||
         opcode == Op::OpSubgroupBallotKHR || opcode == Op::OpSubgroupFirstInvocationKHR ||
         (opcode >= Op::OpSubgroupAllKHR && opcode <= Op::OpSubgroupReadInvocationKHR);
}

}  // namespace

bool isCrossLane(Translator& t) {
  return isSubgroupInstruction(t.opcode()) ||
         (t.opcode() == Op::OpControlBarrier && spv::Scope(t.constant(1)) == spv::Scope::Subgroup);
}

bool translateSubgroup(Translator& t) {
  if (!isSubgroupInstruction(t.opcode())) return false;
  t.define(subgroupResult(t));
  return true;
}

}  // namespace rl::spirv
