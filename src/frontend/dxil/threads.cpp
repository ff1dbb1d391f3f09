// The IDs of threads, and what they do together: barriers, waves and quads.
#include "frontend/dxil/threads.h"

#include "frontend/common/integers.h"
#include "frontend/common/memory.h"
#include "frontend/common/reals.h"
#include "frontend/common/subgroups.h"
#include "frontend/dxil/operations.h"

namespace rl::dxil {
namespace {

using ir::Builtin;
using ir::ScanKind;
using ir::ScanOperator;

constexpr uint32_t kQuadSize = 4;

// --- IDs.

Scalar laneInWorkgroup(Builder& b) {
  Scalar subgroup = readBuiltin(b, Builtin::SubgroupId);
  Scalar first = b.CreateMul(subgroup, readBuiltin(b, Builtin::SubgroupSize));
  return b.CreateAdd(first, lane(b));
}

// Each four lanes that follow one another get the IDs of a square.
Scalar idInSquares(Translator& t, unsigned axis) {
  Builder& b = t.b;
  auto [width, height, depth] = t.entry.workgroupSize;
  Scalar index = laneInWorkgroup(b);
  if (axis == 2) return b.CreateUDiv(index, t.i32(width * height));
  Scalar quad = b.CreateUDiv(index, t.i32(axis == 0 ? kQuadSize : 2 * width));
  Scalar corner = b.CreateShl(b.CreateURem(quad, t.i32(t.entry.workgroupSize[axis] / 2)), 1);
  return b.CreateOr(corner, b.CreateAnd(b.CreateLShr(index, axis), 1));
}

Scalar computeValue(Call& c, Builtin builtin, unsigned axis = 0) {
  requireStage(c.t.stage, Stage::Compute);
  if (!c.t.formsSquareQuads || builtin == Builtin::WorkgroupId) return readBuiltin(c.b, builtin, axis);
  const std::array<uint32_t, 3>& size = c.t.entry.workgroupSize;
  auto within = [&](Scalar outer, unsigned inner) {
    Scalar start = c.b.CreateMul(outer, c.t.i32(size[inner]));
    return c.b.CreateAdd(start, idInSquares(c.t, inner));
  };
  if (builtin == Builtin::GlobalId) return within(readBuiltin(c.b, Builtin::WorkgroupId, axis), axis);
  return builtin == Builtin::LocalId ? idInSquares(c.t, axis) : within(within(idInSquares(c.t, 2), 1), 0);
}

template <Builtin kBuiltin>
Meaning threadId(Call& c) {
  return computeValue(c, kBuiltin, c.constant(0, 3));
}

// --- Barriers.

Meaning synchronise(Call& c, bool waits, bool reachesDevice) {
  if (!waits) {
    c.b.CreateFence(llvm::AtomicOrdering::AcquireRelease, reachesDevice ? kDeviceScope : workgroupScope(c.b));
    return {};
  }
  requireStage(c.t.stage, Stage::Compute);
  createBarrier(c.b, ir::Op::Barrier, reachesDevice ? std::optional(kDeviceScope) : std::nullopt);
  return {};
}

Meaning barrier(Call& c) {
  enum Mode { kWaits = 1, kReachesDevice = 2 };
  return synchronise(c, c.constant(0) & kWaits, c.constant(0) & kReachesDevice);
}

Meaning barrierOnMemory(Call& c) {
  enum Semantics { kWaits = 1, kReachesDevice = 4 };
  return synchronise(c, c.constant(1) & kWaits, c.constant(1) & kReachesDevice);
}

// --- Waves.

Meaning laneCount(Call& c) {
  return c.t.nominalWaveSize ? c.t.i32(*c.t.nominalWaveSize) : readBuiltin(c.b, Builtin::SubgroupSize);
}

Meaning laneIndex(Call& c) {
  return c.t.nominalWaveSize ? c.b.CreateURem(laneInWorkgroup(c.b), c.t.i32(*c.t.nominalWaveSize))
                             : lane(c.b);
}

Meaning asMask(Call& c, Scalar lanes) { return Leaves{lanes, c.t.i32(0), c.t.i32(0), c.t.i32(0)}; }

Scalar earlierLanes(Builder& b) { return lowBits(b, lane(b)); }

Meaning countLanes(Call& c, Scalar among) {
  return c.b.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, c.b.CreateAnd(ballot(c.b, c[0]), among));
}

template <ScanKind kKind>
Meaning arithmeticScan(Call& c) {
  using enum ScanOperator;
  constexpr ScanOperator kOperators[][3] = {
      {Add, Add, Add}, {Multiply, Multiply, Multiply}, {SMin, UMin, FMin}, {SMax, UMax, FMax}};
  unsigned number = c.type->isIntegerTy() ? c.constant(2, 2) : 2;
  return scanLanes(c.b, c[0], kOperators[c.constant(1, std::size(kOperators))][number], kKind);
}

Meaning bitScan(Call& c) {
  constexpr ScanOperator kOperators[] = {ScanOperator::And, ScanOperator::Or, ScanOperator::Xor};
  return scanLanes(c.b, c[0], kOperators[c.constant(1, std::size(kOperators))], ScanKind::Reduce);
}

// Takes `sum` through `step(sum, value of x, lane)` for each of the `chosen` lanes, in their order. The loop
// is the same in every lane.
Scalar foldLanes(Translator& t, Scalar x, Scalar chosen, Scalar start, auto step) {
  Builder& b = t.b;
  llvm::BasicBlock* before = b.GetInsertBlock();
  llvm::BasicBlock* loop = t.newBlock("lanes");
  b.CreateBr(loop);
  b.SetInsertPoint(loop);
  llvm::PHINode* source = b.CreatePHI(b.getInt32Ty(), 2);
  llvm::PHINode* sum = b.CreatePHI(start->getType(), 2);
  Scalar grown = step(sum, shuffle(b, {x}, source)[0], source);
  Scalar result =
      b.CreateSelect(b.CreateTrunc(shifted(b, Binop::LShr, chosen, source), b.getInt1Ty()), grown, sum);
  Scalar next = b.CreateAdd(source, t.i32(1));
  source->addIncoming(t.i32(0), before);
  source->addIncoming(next, loop);
  sum->addIncoming(start, before);
  sum->addIncoming(result, loop);
  llvm::BasicBlock* after = t.newBlock();
  b.CreateCondBr(b.CreateICmpULT(next, readBuiltin(b, Builtin::SubgroupSize)), loop, after);
  b.SetInsertPoint(after);
  return result;
}

Meaning match(Call& c) {
  Scalar own = bitsOf(c.b, c[0]);
  auto note = [&](Scalar mask, Scalar other, Scalar source) {
    Scalar isEqual = c.b.CreateZExt(c.b.CreateICmpEQ(own, other), mask->getType());
    return c.b.CreateOr(mask, shifted(c.b, Binop::Shl, isEqual, source));
  };
  return asMask(c, foldLanes(c.t, own, ballot(c.b, c.b.getTrue()), c.t.i32(0), note));
}

Meaning prefixInPartition(Call& c) {
  constexpr Binop kOpcodes[] = {Binop::Add, Binop::And, Binop::Or, Binop::Xor, Binop::Mul};
  Binop opcode = kOpcodes[c.constant(5, std::size(kOpcodes))];
  if (!c.type->isIntegerTy()) {
    require(opcode == Binop::Add || opcode == Binop::Mul, "floats can only be added and multiplied");
    opcode = opcode == Binop::Add ? Binop::FAdd : Binop::FMul;
  }
  Scalar chosen = c.b.CreateAnd(c[1], earlierLanes(c.b));
  chosen = c.b.CreateAnd(chosen, ballot(c.b, c.b.getTrue()));
  Scalar identity = llvm::ConstantExpr::getBinOpIdentity(opcode, c.type, false, /*NSZ=*/true);
  return foldLanes(c.t, c[0], chosen, identity,
                   [&](Scalar sum, Scalar other, Scalar) { return c.b.CreateBinOp(opcode, sum, other); });
}

// --- Quads.

Meaning readInQuad(Call& c) { return shuffle(c.b, {c[0]}, laneInCluster(c.b, c[1], c.t.i32(kQuadSize))); }

// Across x, across y, or across both.
Meaning readAcrossQuad(Call& c) {
  return shuffle(c.b, {c[0]}, c.b.CreateXor(lane(c.b), c.constant(1, 3) + 1));
}

Meaning voteInQuad(Call& c) {
  bool needsAll = c.constant(1, 2);
  Scalar votes = ballot(c.b, c.b.CreateXor(c[0], c.b.getInt1(needsAll)));
  votes = shifted(c.b, Binop::LShr, votes, laneInCluster(c.b, c.t.i32(0), c.t.i32(kQuadSize)));
  Scalar hasAny = c.b.CreateIsNotNull(c.b.CreateAnd(votes, (1 << kQuadSize) - 1));
  return c.b.CreateXor(hasAny, c.b.getInt1(needsAll));
}

template <unsigned kAxis, bool kIsFine>
Meaning differentiate(Call& c) {
  return c.b.CreateFPCast(derivativeOf(c.t, c.b.CreateFPCast(c[0], c.b.getFloatTy()), kAxis, kIsFine),
                          c.type);
}

Meaning readClock(Call& c) {
  return reinterpret(c.b, {c.b.CreateIntrinsic(llvm::Intrinsic::readcyclecounter, {})}, c.b.getInt32Ty());
}

// clang-format off
constexpr Operation kOperations[] = {
    {80, "Barrier", "i", "", barrier},
    {83, "DerivCoarseX", "t", "hf", differentiate<0, false>, kUsesQuads},
    {84, "DerivCoarseY", "t", "hf", differentiate<1, false>, kUsesQuads},
    {85, "DerivFineX", "t", "hf", differentiate<0, true>, kUsesQuads},
    {86, "DerivFineY", "t", "hf", differentiate<1, true>, kUsesQuads},
    {93, "ThreadId", "i", "", threadId<Builtin::GlobalId>},
    {94, "GroupId", "i", "", threadId<Builtin::WorkgroupId>},
    {95, "ThreadIdInGroup", "i", "", threadId<Builtin::LocalId>},
    {96, "FlattenedThreadIdInGroup", "", "", [](Call& c) -> Meaning { return computeValue(c, Builtin::LocalIndex); }},
    {109, "CycleCounterLegacy", "", "", readClock},
    {110, "WaveIsFirstLane", "", "", [](Call& c) -> Meaning { return isFirstLane(c.b); }, kUsesWave},
    {111, "WaveGetLaneIndex", "", "", laneIndex},
    {112, "WaveGetLaneCount", "", "", laneCount},
    {113, "WaveAnyTrue", "b", "", [](Call& c) -> Meaning { return any(c.b, c[0]); }, kUsesWave},
    {114, "WaveAllTrue", "b", "", [](Call& c) -> Meaning { return all(c.b, c[0]); }, kUsesWave},
    {115, "WaveActiveAllEqual", "t", "bwilhfd", [](Call& c) -> Meaning { return allEqual(c.b, {c[0]}); }, kUsesWave},
    {116, "WaveActiveBallot", "b", "", [](Call& c) { return asMask(c, ballot(c.b, c[0])); }, kUsesWave},
    {117, "WaveReadLaneAt", "ti", "bwilhfd", [](Call& c) -> Meaning { return shuffle(c.b, {c[0]}, c[1]); }, kUsesWave},
    {118, "WaveReadLaneFirst", "t", "bwilhfd", [](Call& c) -> Meaning { return shuffle(c.b, {c[0]}, firstLane(c.b)); }, kUsesWave},
    {119, "WaveActiveOp", "tcc", "wilhfd", arithmeticScan<ScanKind::Reduce>, kUsesWave},
    {120, "WaveActiveBit", "tc", "wil", bitScan, kUsesWave},
    {121, "WavePrefixOp", "tcc", "wilhfd", arithmeticScan<ScanKind::Exclusive>, kUsesWave},
    {122, "QuadReadLaneAt", "ti", "bwilhfd", readInQuad, kUsesQuads},
    {123, "QuadOp", "tc", "bwilhfd", readAcrossQuad, kUsesQuads},
    {135, "WaveAllBitCount", "b", "", [](Call& c) { return countLanes(c, c.t.i32(-1)); }, kUsesWave},
    {136, "WavePrefixBitCount", "b", "", [](Call& c) { return countLanes(c, earlierLanes(c.b)); }, kUsesWave},
    {165, "WaveMatch", "t", "bwilhfd", match, kUsesWave},
    {166, "WaveMultiPrefixOp", "tiiiicc", "wilhfd", prefixInPartition, kUsesWave},
    {167, "WaveMultiPrefixBitCount", "biiii", "", [](Call& c) { return countLanes(c, c.b.CreateAnd(c[1], earlierLanes(c.b))); }, kUsesWave},
    {221, "IsHelperLane", "", "", [](Call& c) -> Meaning { return c.b.getFalse(); }},
    {222, "QuadVote", "bc", "", voteInQuad, kUsesQuads},
    {244, "BarrierByMemoryType", "ii", "", barrierOnMemory},
    {245, "BarrierByMemoryHandle", "Hi", "", barrierOnMemory},
};
// clang-format on

}  // namespace

Scalar derivativeOf(Translator& t, Scalar x, unsigned axis, bool isFine) {
  requireStage(t.stage, Stage::Compute);
  return ir::createOp(t.b, ir::Op::Derivative, {x, t.i32(axis), t.b.getInt1(isFine)});
}

std::span<const Operation> threadOperations() { return kOperations; }

}  // namespace rl::dxil
