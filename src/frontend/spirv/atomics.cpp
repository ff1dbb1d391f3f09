// Atomics, barriers and clocks.
#include "frontend/spirv/instructions.h"
#include "frontend/spirv/memory.h"

namespace rl::spirv {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;

constexpr uint32_t kOrderingSemantics = uint32_t(spv::MemorySemanticsMask::Acquire) |
                                        uint32_t(spv::MemorySemanticsMask::Release) |
                                        uint32_t(spv::MemorySemanticsMask::AcquireRelease) |
                                        uint32_t(spv::MemorySemanticsMask::SequentiallyConsistent);

llvm::SyncScope::ID syncScope(Translator& t, unsigned word) {
  auto scope = spv::Scope(t.constant(word));
  bool isNarrow =
      scope == spv::Scope::Workgroup || scope == spv::Scope::Subgroup || scope == spv::Scope::Invocation;
  return isNarrow ? workgroupScope(t) : kDeviceScope;
}

// Every atomic starts with a pointer, a scope and semantics.
struct Access {
  llvm::Type* type;
  Scalar address;
  llvm::Align alignment;
  AtomicOrdering ordering;
  llvm::SyncScope::ID scope;
};

Access accessAt(Translator& t, unsigned word, std::initializer_list<Kind> kinds) {
  Pointer pointer = t.pointer(word);
  const Type& type = *pointer.pointee;
  require(llvm::is_contained(kinds, type.kind), "the pointer has the wrong type");
  bool isForWriting = t.opcode() != Op::OpAtomicLoad;
  require(!isForWriting || !(pointer.qualifiers & kReadOnly), "%", t.word(word),
          " points to read-only memory");
  bool orders = t.constant(word + 2) & kOrderingSemantics;
  return {type.leaves[0], addressOf(t, pointer, isForWriting), llvm::Align(type.size),
          orders ? AtomicOrdering::SequentiallyConsistent : AtomicOrdering::Monotonic,
          syncScope(t, word + 1)};
}

bool modify(Translator& t, AtomicRMWInst::BinOp operation, bool byOne = false) {
  Kind kind = AtomicRMWInst::isFPOperation(operation) ? Kind::Float : Kind::Int;
  Access access = accessAt(t, 3, {kind, operation == AtomicRMWInst::Xchg ? Kind::Float : kind});
  Scalar operand = byOne ? llvm::ConstantInt::get(access.type, 1) : t.scalar(6, access.type);
  t.define(t.b.CreateAtomicRMW(operation, access.address, operand, access.alignment, access.ordering,
                               access.scope));
  return true;
}

bool compareExchange(Translator& t) {
  Access access = accessAt(t, 3, {Kind::Int});
  Scalar desired = t.scalar(7, access.type);
  Scalar outcome = t.b.CreateAtomicCmpXchg(access.address, t.scalar(8, access.type), desired,
                                           access.alignment, access.ordering, access.ordering, access.scope);
  t.define(t.b.CreateExtractValue(outcome, 0));
  return true;
}

bool atomicLoad(Translator& t) {
  Access access = accessAt(t, 3, {Kind::Int, Kind::Float});
  llvm::LoadInst* load = t.b.CreateAlignedLoad(access.type, access.address, access.alignment);
  load->setAtomic(access.ordering, access.scope);
  t.define(load);
  return true;
}

bool atomicStore(Translator& t) {
  Access access = accessAt(t, 1, {Kind::Int, Kind::Float});
  t.b.CreateAlignedStore(t.scalar(4, access.type), access.address, access.alignment)
      ->setAtomic(access.ordering, access.scope);
  return true;
}

bool memoryBarrier(Translator& t) {
  if (t.constant(2) & kOrderingSemantics) t.b.CreateFence(AtomicOrdering::AcquireRelease, syncScope(t, 1));
  return true;
}

bool controlBarrier(Translator& t) {
  bool isOfWorkgroup = !isCrossLane(t);
  if (isOfWorkgroup) t.requireStage({Stage::Compute});
  llvm::SyncScope::ID scope = syncScope(t, 2);
  bool isWider =
      scope == kDeviceScope || (!isOfWorkgroup && spv::Scope(t.constant(2)) == spv::Scope::Workgroup);
  createBarrier(t, isOfWorkgroup ? ir::Op::Barrier : ir::Op::SubgroupBarrier,
                isWider && t.constant(3) & kOrderingSemantics ? std::optional(scope) : std::nullopt);
  return true;
}

bool readClock(Translator& t) {
  bool isOfDevice = spv::Scope(t.constant(3)) == spv::Scope::Device;
  Scalar ticks = t.b.CreateIntrinsic(
      isOfDevice ? llvm::Intrinsic::readsteadycounter : llvm::Intrinsic::readcyclecounter, {});
  t.define(reinterpret(t, {ticks}, t.resultLeaf(Number::Int)));
  return true;
}

}  // namespace

bool translateAtomic(Translator& t) {
  switch (t.opcode()) {
      // clang-format off
    case Op::OpAtomicLoad: return atomicLoad(t);
    case Op::OpAtomicStore: return atomicStore(t);
    case Op::OpAtomicCompareExchange: return compareExchange(t);
    case Op::OpAtomicExchange: return modify(t, AtomicRMWInst::Xchg);
    case Op::OpAtomicIIncrement: return modify(t, AtomicRMWInst::Add, true);
    case Op::OpAtomicIDecrement: return modify(t, AtomicRMWInst::Sub, true);
    case Op::OpAtomicIAdd: return modify(t, AtomicRMWInst::Add);
    case Op::OpAtomicISub: return modify(t, AtomicRMWInst::Sub);
    case Op::OpAtomicSMin: return modify(t, AtomicRMWInst::Min);
    case Op::OpAtomicUMin: return modify(t, AtomicRMWInst::UMin);
    case Op::OpAtomicSMax: return modify(t, AtomicRMWInst::Max);
    case Op::OpAtomicUMax: return modify(t, AtomicRMWInst::UMax);
    case Op::OpAtomicAnd: return modify(t, AtomicRMWInst::And);
    case Op::OpAtomicOr: return modify(t, AtomicRMWInst::Or);
    case Op::OpAtomicXor: return modify(t, AtomicRMWInst::Xor);
    case Op::OpAtomicFAddEXT: return modify(t, AtomicRMWInst::FAdd);
    case Op::OpAtomicFMinEXT: return modify(t, AtomicRMWInst::FMin);
    case Op::OpAtomicFMaxEXT: return modify(t, AtomicRMWInst::FMax);
    case Op::OpMemoryBarrier: return memoryBarrier(t);
    case Op::OpControlBarrier: return controlBarrier(t);
    case Op::OpReadClockKHR: return readClock(t);
    default: return false;
      // clang-format on
  }
}

}  // namespace rl::spirv
