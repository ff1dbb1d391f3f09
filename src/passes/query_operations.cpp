#include "passes/query_operations.h"

#include "abi/query.h"
#include "passes/query_record.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

using abi::QueryRecord;
using ir::Op;

// What a query keeps outside its slot. A slot starts as garbage, so this alone says which parts of it are
// valid.
struct QueryObject {
  uint32_t state;
  // The last proceed gave true. The state word cannot tell, since a candidate outlasts an abort.
  uint32_t hasCandidate;
};

// A handle becomes its query's position in the group, which selects both the object and the slot.
class GroupLowering {
 public:
  GroupLowering(const QueryGroup& group, AllocaInst& slots, unsigned firstSlot, SlotKind kind)
      : group_(group), slots_(slots), firstSlot_(firstSlot), kind_(kind), builder_(slots.getNextNode()) {
    objects_ = builder_.CreateAlloca(ArrayType::get(builder_.getInt8Ty(), group.size() * sizeof(QueryObject)),
                                     nullptr, "queries");
    objects_->setAlignment(Align::Of<QueryObject>());
    canCommit_ = any_of(group.operations,
                        IsaPred<ir::OpCall<Op::QueryCommitTriangle>, ir::OpCall<Op::QueryCommitProcedural>>);
    for (const CallInst* allocation : group.allocations)
      constantFlags_.push_back(cast<ConstantInt>(allocation->getArgOperand(0)));
  }

  void run() {
    // A stray handle may name a query before its allocation has run.
    for (unsigned index = 0; index < group_.size(); ++index) reset(index);
    for (CallInst* operation : group_.operations) {
      builder_.SetInsertPoint(operation);
      choose(operation->getArgOperand(0));
      if (Value* result = lower(*operation))
        ir::replace(operation, result);
      else
        operation->eraseFromParent();
    }
    for (auto [index, allocation] : enumerate(group_.allocations)) {
      builder_.SetInsertPoint(allocation);
      reset(index);
      ir::replace(allocation, builder_.getInt32(index));
    }
  }

 private:
  // --- The query that the current operation names. Any handle at all gives one of the group's.

  void choose(Value* handle) {
    index_ = group_.size() == 1 ? builder_.getInt32(0)
                                : builder_.CreateBinaryIntrinsic(Intrinsic::umin, handle,
                                                                 builder_.getInt32(group_.size() - 1));
  }

  Value* element(Value* array, unsigned stride, uint64_t offset) {
    if (auto* known = dyn_cast<ConstantInt>(index_))
      return ir::createOffset(builder_, array, offset + known->getZExtValue() * stride);
    Value* distance =
        builder_.CreateMul(builder_.CreateZExt(index_, builder_.getInt64Ty()), builder_.getInt64(stride));
    return ir::createOffset(builder_, builder_.CreatePtrAdd(array, distance), offset);
  }

  Value* slot() { return element(&slots_, kind_.size, uint64_t(firstSlot_) * kind_.size); }
  Value* field(size_t offset) { return element(objects_, sizeof(QueryObject), offset); }
  Value* loadField(size_t offset) { return builder_.CreateLoad(builder_.getInt32Ty(), field(offset)); }

  Value* state() { return loadField(offsetof(QueryObject, state)); }
  Value* hasCandidate() { return builder_.CreateIsNotNull(loadField(offsetof(QueryObject, hasCandidate))); }
  void setState(Value* state) { builder_.CreateStore(state, field(offsetof(QueryObject, state))); }

  void set(Value* state, Value* hasCandidate) {
    setState(state);
    builder_.CreateStore(builder_.CreateZExt(hasCandidate, builder_.getInt32Ty()),
                         field(offsetof(QueryObject, hasCandidate)));
  }

  Value* constantFlags() {
    Value* flags = constantFlags_.empty() ? builder_.getInt32(0) : constantFlags_.front();
    for (auto [index, own] : enumerate(constantFlags_))
      if (own != constantFlags_.front())
        flags = builder_.CreateSelect(builder_.CreateICmpEQ(index_, builder_.getInt32(index)), own, flags);
    return flags;
  }

  // --- Fields of the state word.

  Value* isUnfinished(Value* state) {
    return builder_.CreateICmpNE(builder_.CreateAnd(state, abi::kStateControlMask),
                                 builder_.getInt32(abi::kControlDone));
  }

  Value* bitsOf(Value* state, uint32_t mask) {
    return builder_.CreateLShr(builder_.CreateAnd(state, mask), countr_zero(mask));
  }

  // --- Operations.

  // Gives the operation's result, if it has one.
  Value* lower(CallInst& operation) {
    switch (*ir::opOf(operation)) {
      case Op::QueryInitialize:
        initialize(cast<ir::QueryInitializeOp>(operation));
        return nullptr;
      case Op::QueryProceed:
        return proceed();
      case Op::QueryAbort:
        static_assert(abi::kControlDone == abi::kStateControlMask);
        setState(builder_.CreateOr(state(), abi::kControlDone));
        return nullptr;
      case Op::QueryCommitTriangle:
        commit(abi::kCommittedTriangle);
        return nullptr;
      case Op::QueryCommitProcedural:
        builder_.CreateStore(operation.getArgOperand(1),
                             ir::createOffset(builder_, slot(), offsetof(QueryRecord, potential.t)));
        commit(abi::kCommittedProcedural);
        return nullptr;
      case Op::QueryCommittedStatus:
        return bitsOf(state(), abi::kStateStatusMask);
      case Op::QueryCandidateType:
        return bitsOf(state(), abi::kStateProceduralCandidate);
      case Op::QueryInstance:
        return loadInstance(builder_, hitOf(cast<ir::QueryInstanceOp>(operation).isCommitted()));
      default:
        return read(cast<ir::QueryValueOp>(operation));
    }
  }

  void reset(unsigned index) {
    index_ = builder_.getInt32(index);
    set(builder_.getInt32(abi::kControlDone), builder_.getFalse());
  }

  void initialize(const ir::QueryInitializeOp& operation) {
    Value* flags = builder_.CreateOr(operation.flags(), constantFlags());
    storeRay(builder_, slot(), operation.structure(), flags, operation.mask(), operation.ray());
    set(createInitialState(builder_, flags), builder_.getFalse());
  }

  // Stops even when the query is done: a way round the stop would put a proceed loop inside one continuation.
  Value* proceed() {
    Value* record = slot();
    Value* shared = ir::createOffset(builder_, record, offsetof(QueryRecord, state));
    builder_.CreateStore(state(), shared);
    ir::createOp(builder_, Op::Traverse, record);
    Value* next = builder_.CreateLoad(builder_.getInt32Ty(), shared, "state");
    Value* isAtCandidate = isUnfinished(next);
    set(next, isAtCandidate);
    return isAtCandidate;
  }

  // Does nothing without a candidate: the traverser would resume from garbage, and getters would trust it.
  void commit(abi::CommittedStatus status) {
    Value* old = state();
    Value* goesOn = builder_.CreateAnd(isUnfinished(old),
                                       builder_.CreateNot(createHasAny(builder_, old, abi::kStateFirstHit)));
    uint32_t hit =
        status << abi::kStateStatusShift | (kind_.isInRegisters ? 0 : abi::kStateCommittedInPotential);
    uint32_t control = kind_.isInRegisters ? abi::kControlContinue : abi::kControlCommit;
    if (kind_.isInRegisters) copyCandidate();
    Value* changed = builder_.CreateSelect(goesOn, builder_.getInt32(hit | control),
                                           builder_.getInt32(hit | abi::kControlDone));
    Value* kept = builder_.CreateAnd(old, abi::kStateProceduralCandidate | abi::kStateFirstHit);
    setState(builder_.CreateSelect(hasCandidate(), builder_.CreateOr(kept, changed), old));
  }

  // Arithmetic, because InstCombine would fold each field's offset into a select, and the loads of
  // neighbouring fields would no longer share a base.
  Value* committedHit(Value* record, Value* state) {
    Value* committed = ir::createOffset(builder_, record, offsetof(QueryRecord, committed));
    if (!canCommit_ || kind_.isInRegisters) return committed;
    constexpr int64_t kToPotential = offsetof(QueryRecord, potential) - offsetof(QueryRecord, committed);
    Value* steps = builder_.CreateZExt(bitsOf(state, abi::kStateCommittedInPotential), builder_.getInt64Ty());
    return builder_.CreatePtrAdd(committed, builder_.CreateMul(steps, builder_.getInt64(kToPotential)));
  }

  HitSource hitOf(bool isCommitted) {
    Value* record = slot();
    if (!isCommitted)
      return {record, ir::createOffset(builder_, record, offsetof(QueryRecord, potential)), hasCandidate(),
              true};
    Value* word = state();
    return {record, committedHit(record, word), createHasAny(builder_, word, abi::kStateStatusMask), false};
  }

  HitSource sourceOf(const ir::QueryValueOp& getter) {
    HitSource source = hitOf(getter.isCommitted());
    if (getter.isCommitted() && getter.value() == ir::RayValue::T && !kind_.isInRegisters) {
      // Without a hit the distance is the ray's limit, also before the first traversal has copied that.
      constexpr int64_t kHitAroundLimit = offsetof(QueryRecord, ray.tMax) - offsetof(abi::Hit, t);
      source.hit = builder_.CreateSelect(source.exists, source.hit,
                                         ir::createOffset(builder_, source.record, kHitAroundLimit));
    }
    return source;
  }

  void copyCandidate() {
    Value* record = slot();
    auto copy = [&](Type* type, size_t field) {
      Value* from = ir::createOffset(builder_, record, offsetof(QueryRecord, potential) + field);
      Value* to = ir::createOffset(builder_, record, offsetof(QueryRecord, committed) + field);
      builder_.CreateStore(builder_.CreateSelect(hasCandidate(), builder_.CreateLoad(type, from),
                                                 builder_.CreateLoad(type, to)),
                           to);
    };
    copy(builder_.getInt64Ty(), offsetof(abi::Hit, instance));
    for (size_t field = offsetof(abi::Hit, geometry); field < sizeof(abi::Hit); field += 4)
      copy(builder_.getInt32Ty(), field);
  }

  Value* read(const ir::QueryValueOp& getter) {
    HitSource source = sourceOf(getter);
    Value* value = loadRayValue(builder_, source, getter.value(), getter.component());
    if (!kind_.isInRegisters || source.isCandidate || getter.value() != ir::RayValue::T) return value;
    Value* limit = ir::createOffset(builder_, source.record, offsetof(QueryRecord, ray.tMax));
    return builder_.CreateSelect(source.exists, value,
                                 builder_.CreateFreeze(builder_.CreateLoad(value->getType(), limit)));
  }

  const QueryGroup& group_;
  AllocaInst& slots_;
  unsigned firstSlot_;
  SlotKind kind_;
  IRBuilder<> builder_;
  AllocaInst* objects_;
  bool canCommit_;
  SmallVector<ConstantInt*, 1> constantFlags_;
  Value* index_ = nullptr;
};

}  // namespace

bool touchesSlot(const CallInst& operation) {
  return is_contained(
      {Op::QueryInitialize, Op::QueryProceed, Op::QueryCommitProcedural, Op::QueryValue, Op::QueryInstance},
      *ir::opOf(operation));
}

void lowerQueries(const QueryGroup& group, AllocaInst& slots, unsigned firstSlot, SlotKind kind) {
  GroupLowering(group, slots, firstSlot, kind).run();
}

}  // namespace rl::passes
