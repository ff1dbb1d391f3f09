#include "cpu/codegen/wide_memory.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "abi/dispatch.h"
#include "cpu/codegen/lower_continuations.h"
#include "cpu/codegen/word_access.h"
#include "ir/ops.h"
#include "ir/values.h"

using namespace llvm;

namespace rl::cpu {
namespace {

constexpr int64_t kWord = 4;
constexpr unsigned kRow = 4;  // words that a lane moves at once
static_assert(kRow * kWord <= abi::kReadAhead);

// A read through a descriptor, as lower-buffer-addresses leaves it.
struct CheckedAddress {
  Value *buffer, *offset, *limit, *zeroPage;
};

std::optional<CheckedAddress> asCheckedAddress(Value* address) {
  using namespace PatternMatch;
  CheckedAddress parts{};
  if (!match(address, m_Select(m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(parts.offset), m_Value(parts.limit)),
                               m_PtrAdd(m_Value(parts.buffer), m_ZExt(m_Deferred(parts.offset))),
                               m_CombineAnd(m_Value(parts.zeroPage), m_Load(m_Value())))))
    return std::nullopt;
  auto& load = cast<LoadInst>(*parts.zeroPage);
  auto [base, offset] = splitAddress(load);
  bool isZeroPage = base == load.getFunction()->getArg(kGlobalsParameter) &&
                    offset == offsetof(abi::DispatchGlobals, zeroPage);
  return isZeroPage && parts.offset->getType()->isIntegerTy(32) ? std::optional(parts) : std::nullopt;
}

// Whether lanes that are `step` bytes apart make one vector.
bool isPacked(Instruction& access, int64_t step) {
  Type* type = getLoadStoreType(&access);
  return VectorType::isValidElementType(type) &&
         int64_t(access.getDataLayout().getTypeSizeInBits(type)) == 8 * step;
}

}  // namespace

void WideMemory::addParameter(Argument* parameter, Value* memory, Value* offsets) {
  if (divergence_.interleavedVariable(parameter)) {
    Value* first = builder_.CreateLoad(builder_.getInt32Ty(), offsets);
    interleaved_[parameter] =
        builder_.CreatePtrAdd(memory, builder_.CreateZExt(first, builder_.getInt64Ty()));
    return values_.set(parameter, Constant::getNullValue(parameter->getType()));
  }
  addresses_.addParameter(parameter, memory, offsets);
  Value* narrow = builder_.CreateAlignedLoad(builder_.vectorOf(builder_.getInt32Ty()), offsets, Align(kWord));
  values_.set(parameter, builder_.CreatePtrAdd(
                             memory, builder_.CreateZExt(narrow, builder_.vectorOf(builder_.getInt64Ty()))));
}

void WideMemory::addVariable(AllocaInst& variable) {
  uint64_t size = alignTo(ir::sizeOf(variable), std::max(Align(8), variable.getAlign()));
  AllocaInst* all = builder_.createVariable(ArrayType::get(builder_.getInt8Ty(), size * builder_.lanes()));
  all->setAlignment(std::max(Align(64), variable.getAlign()));
  if (divergence_.interleavedVariable(&variable)) {
    interleaved_[&variable] = all;
    values_.set(&variable, Constant::getNullValue(variable.getType()));
  } else {
    values_.set(&variable, builder_.CreatePtrAdd(all, builder_.laneNumbers(builder_.getInt64Ty(), size)));
  }
}

void WideMemory::startBlock(Value* mask) {
  mask_ = mask;
  addresses_.restart(mask);
}

bool WideMemory::canMerge(Instruction& first, Instruction& access) const {
  return access.getOpcode() == first.getOpcode() && wordsOf(first) && wordsOf(access) &&
         splitAddress(access).base == splitAddress(first).base &&
         !divergence_.interleavedVariable(getLoadStorePointerOperand(&first)) &&
         divergence_.varies(splitAddress(first).base);
}

// Transposes each 4 x 4 square of four vectors, with shuffles that stay within 128 bits.
SmallVector<Value*, 4> WideMemory::transpose(ArrayRef<Value*> rows) {
  auto shuffle = [&](Value* a, Value* b, std::array<int, kRow> pattern) {
    SmallVector<int> indices;
    for (int first = 0, width = builder_.lanes(); first < width; first += kRow)
      for (int source : pattern) indices.push_back(first + source % kRow + source / kRow * width);
    return builder_.CreateShuffleVector(a, b, indices);
  };
  Value* low[] = {shuffle(rows[0], rows[1], {0, 4, 1, 5}), shuffle(rows[2], rows[3], {0, 4, 1, 5})};
  Value* high[] = {shuffle(rows[0], rows[1], {2, 6, 3, 7}), shuffle(rows[2], rows[3], {2, 6, 3, 7})};
  return {shuffle(low[0], low[1], {0, 1, 4, 5}), shuffle(low[0], low[1], {2, 3, 6, 7}),
          shuffle(high[0], high[1], {0, 1, 4, 5}), shuffle(high[0], high[1], {2, 3, 6, 7})};
}

void WideMemory::loadWords(LanesAt lanesAt, bool mayReadAhead, Words& words) {
  Type* word = builder_.getInt32Ty();
  for (auto first = words.begin(); first != words.end();) {
    int64_t start = first->first;
    auto end = words.lower_bound(start + kRow * kWord);
    unsigned count = (std::prev(end)->first - start) / kWord + 1;
    Lanes lanes = lanesAt(start);
    if (count == 1) {
      first->second = PoisonValue::get(builder_.vectorOf(word));
      for (auto [lane, address] : enumerate(lanes))
        first->second = builder_.CreateInsertElement(
            first->second, builder_.CreateAlignedLoad(word, address, Align(1)), lane);
      ++first;
      continue;
    }
    if (mayReadAhead) count = kRow;
    SmallVector<Value*, kRow> rows;
    for (unsigned row : seq(kRow)) {
      SmallVector<Value*> parts;
      for (unsigned lane = row; lane < lanes.size(); lane += kRow)
        parts.push_back(builder_.CreateShuffleVector(
            builder_.CreateAlignedLoad(FixedVectorType::get(word, count), lanes[lane], Align(1)),
            createSequentialMask(0, count, kRow - count)));
      rows.push_back(concatenateVectors(builder_, parts));
    }
    SmallVector<Value*, 4> columns = transpose(rows);
    for (; first != end; ++first) first->second = columns[(first->first - start) / kWord];
  }
}

void WideMemory::storeWords(LanesAt lanesAt, const Words& words) {
  for (auto next = words.begin(); next != words.end();) {
    int64_t start = next->first;
    SmallVector<Value*, kRow> columns;
    for (; next != words.end() && columns.size() < kRow && next->first == start + std::ssize(columns) * kWord;
         ++next)
      columns.push_back(next->second);
    unsigned count = columns.size();
    columns.resize(kRow, PoisonValue::get(columns[0]->getType()));
    SmallVector<Value*, 4> rows = count > 1 ? transpose(columns) : columns;
    for (auto [lane, address] : enumerate(lanesAt(start))) {
      Value* part = count == 1 ? builder_.CreateExtractElement(columns[0], lane)
                               : builder_.CreateShuffleVector(
                                     rows[lane % kRow], createSequentialMask(lane / kRow * kRow, count, 0));
      builder_.CreateAlignedStore(part, address, Align(1));
    }
  }
}

WideMemory::Values WideMemory::emitLoads(ArrayRef<Instruction*> loads, LanesAt lanesAt) {
  Words words;
  for (Instruction* load : loads)
    for (unsigned word : seq(wordsOf(*load))) words[splitAddress(*load).offset + word * kWord] = nullptr;
  loadWords(lanesAt, !isa<GlobalVariable>(getUnderlyingObject(splitAddress(*loads[0]).base)), words);
  Values results;
  for (Instruction* load : loads) {
    int64_t offset = splitAddress(*load).offset;
    Value* bits = words[offset];
    if (wordsOf(*load) == 2)
      bits = builder_.CreateBitCast(builder_.CreateShuffleVector(bits, words[offset + kWord],
                                                                 createInterleaveMask(builder_.lanes(), 2)),
                                    builder_.vectorOf(builder_.getInt64Ty()));
    results.push_back(builder_.CreateBitOrPointerCast(bits, builder_.vectorOf(load->getType())));
  }
  return results;
}

WideMemory::Values WideMemory::emitStores(ArrayRef<Instruction*> stores, LanesAt lanesAt) {
  Words words;
  for (Instruction* store : stores) {
    unsigned count = wordsOf(*store);
    Value* bits = builder_.CreateBitOrPointerCast(values_.wide(store->getOperand(0)),
                                                  builder_.vectorOf(builder_.getIntNTy(32 * count)));
    bits =
        builder_.CreateBitCast(bits, FixedVectorType::get(builder_.getInt32Ty(), count * builder_.lanes()));
    for (unsigned word : seq(count))
      words[splitAddress(*store).offset + word * kWord] =
          count == 1 ? bits
                     : builder_.CreateShuffleVector(bits, createStrideMask(word, count, builder_.lanes()));
  }
  storeWords(lanesAt, words);
  return {};
}

WideMemory::Values WideMemory::emitAtLanes(Instruction& access, const Lanes& addresses) {
  Type* type = getLoadStoreType(&access);
  bool isLoad = isa<LoadInst>(access);
  Value* wide = isLoad ? PoisonValue::get(builder_.wideType(type)) : values_.wide(access.getOperand(0));
  for (auto [index, address] : enumerate(addresses)) {
    Value* lane = builder_.getInt32(index);
    if (isLoad)
      wide = builder_.insertLane(
          wide, builder_.CreateAlignedLoad(type, address, Align(1), access.isVolatile()), lane);
    else
      builder_.CreateAlignedStore(builder_.extractLane(wide, type, lane), address, Align(1),
                                  access.isVolatile());
  }
  return Values(isLoad, wide);
}

WideMemory::Values WideMemory::emitInterleaved(Instruction& access, Value& variable) {
  Value* address = getLoadStorePointerOperand(&access);
  Type* type = getLoadStoreType(&access);
  uint64_t size = access.getDataLayout().getTypeStoreSize(type);
  Value* offset = values_.get(address);
  offset = builder_.CreatePtrToInt(offset, offset->getType()->getWithNewType(builder_.getInt64Ty()));
  Value* row =
      builder_.CreatePtrAdd(interleaved_[&variable], builder_.CreateShl(offset, Log2_32(builder_.lanes())));
  if (divergence_.varies(address))
    return emitAtLanes(access,
                       addresses_.redirectIdleLanes(
                           builder_.CreatePtrAdd(row, builder_.laneNumbers(builder_.getInt64Ty(), size)), 0));
  if (isa<LoadInst>(access)) return {builder_.CreateAlignedLoad(builder_.vectorOf(type), row, Align(size))};
  Value* stored = values_.wide(access.getOperand(0));
  // Were the load not volatile, LLVM would make a masked store of this, which is slow on AVX2.
  if (!isa<Constant>(mask_))
    stored = builder_.blend(
        mask_, stored,
        builder_.CreateAlignedLoad(stored->getType(), row, Align(size), !builder_.hasMaskRegisters()));
  builder_.CreateAlignedStore(stored, row, Align(size));
  return {};
}

WideMemory::Values WideMemory::emitByLane(ArrayRef<Instruction*> accesses, LanesAt lanesAt) {
  Instruction& first = *accesses[0];
  if (!wordsOf(first)) return emitAtLanes(first, lanesAt(splitAddress(first).offset));
  return isa<LoadInst>(first) ? emitLoads(accesses, lanesAt) : emitStores(accesses, lanesAt);
}

WideMemory::Values WideMemory::emitByRow(ArrayRef<Instruction*> accesses, const Progression& bases,
                                         bool isMasked) {
  const unsigned length = progressions_.rowLanes();
  Values results;
  for (Instruction* access : accesses) {
    Type* type = FixedVectorType::get(getLoadStoreType(access), length);
    Values rows;
    for (auto [row, base] : enumerate(bases.starts)) {
      Value* address = ir::createOffset(builder_, base, splitAddress(*access).offset);
      auto partOf = [&](Value* all) {
        return builder_.CreateShuffleVector(all, createSequentialMask(row * length, length, 0));
      };
      if (isa<StoreInst>(access))
        builder_.CreateAlignedStore(partOf(values_.wide(access->getOperand(0))), address, Align(1));
      else if (isMasked)
        rows.push_back(
            builder_.CreateMaskedLoad(type, address, Align(1), partOf(builder_.toCondition(mask_))));
      else
        rows.push_back(builder_.CreateAlignedLoad(type, address, Align(1)));
    }
    if (!rows.empty()) results.push_back(rows.size() == 1 ? rows[0] : concatenateVectors(builder_, rows));
  }
  return results;
}

// Where all lanes read one buffer, their offsets stay 32 bits wide. Those outside it read its start and drop
// what they find. Any offset is then safe, so idle lanes need no care.
std::optional<WideMemory::Values> WideMemory::emitFromBuffer(ArrayRef<Instruction*> loads) {
  std::optional<CheckedAddress> checked = asCheckedAddress(splitAddress(*loads[0]).base);
  if (!checked || divergence_.varies(checked->buffer) || divergence_.varies(checked->limit))
    return std::nullopt;
  Value *offsets = builder_.CreateFreeze(values_.wide(checked->offset)), *limit = values_.get(checked->limit);
  Value* isInside = builder_.CreateICmpULT(offsets, builder_.splat(limit));
  auto unlessOutside = [&](Value* wide) {
    return builder_.CreateSelect(isInside, wide, Constant::getNullValue(wide->getType()));
  };
  Value* start = builder_.CreateSelect(builder_.CreateIsNull(limit), values_.get(checked->zeroPage),
                                       values_.get(checked->buffer));
  const Lanes starts = addresses_.from(start, unlessOutside(offsets), /*areSigned=*/false);
  Values results = emitLoads(loads, [&](int64_t offset) { return addresses_.displaced(starts, offset); });
  transform(results, results.begin(), unlessOutside);
  return results;
}

WideMemory::Values WideMemory::emitScattered(ArrayRef<Instruction*> accesses) {
  if (isa<LoadInst>(accesses[0]) && wordsOf(*accesses[0]))
    if (std::optional<Values> results = emitFromBuffer(accesses)) return *results;
  return emitByLane(accesses, [&](int64_t offset) {
    return addresses_.at(splitAddress(*accesses[0]).base, offset, isa<LoadInst>(accesses[0]));
  });
}

// AVX2's masked stores are slow, so most of these need every lane to be active.
WideMemory::Values WideMemory::emitProgressing(ArrayRef<Instruction*> accesses, const Progression& bases) {
  bool arePacked = all_of(accesses, [&](Instruction* access) { return isPacked(*access, bases.step); });
  bool isMasked = arePacked && isa<LoadInst>(accesses[0]) && bases.step >= kWord && builder_.hasMaskedLoads();
  auto lanesAt = [&](int64_t offset) {
    Lanes lanes;
    for (Value* start : bases.starts)
      for (int64_t lane : seq<int64_t>(progressions_.rowLanes()))
        lanes.push_back(ir::createOffset(builder_, start, offset + lane * bases.step));
    return lanes;
  };
  return builder_.branch(
      isMasked ? bases.holds : builder_.CreateLogicalAnd(builder_.everyLane(mask_), bases.holds),
      [&] { return arePacked ? emitByRow(accesses, bases, isMasked) : emitByLane(accesses, lanesAt); },
      [&] {
        Values results = emitScattered(accesses);
        addresses_.restart(mask_);  // they exist only on this path
        return results;
      });
}

void WideMemory::emit(ArrayRef<Instruction*> accesses) {
  Instruction& first = *accesses[0];
  Value* variable = divergence_.interleavedVariable(getLoadStorePointerOperand(&first));
  std::optional<Progression> bases = progressions_.of(splitAddress(first).base);
  Values results = variable                       ? emitInterleaved(first, *variable)
                   : bases && !first.isVolatile() ? emitProgressing(accesses, *bases)
                                                  : emitScattered(accesses);
  for (auto [load, value] : zip(accesses, results)) values_.set(load, value);
}

Value* WideMemory::emitUnlocked(AtomicRMWInst& atomic) {
  Type* type = atomic.getType();
  Value *operands = values_.wide(atomic.getValOperand()), *results = PoisonValue::get(operands->getType());
  for (auto [index, address] : enumerate(addresses_.at(atomic.getPointerOperand(), 0, false))) {
    Value* lane = builder_.getInt32(index);
    Value* before = builder_.CreateAlignedLoad(type, address, Align(1));
    Value* operand = builder_.extractLane(operands, type, lane);
    builder_.CreateAlignedStore(buildAtomicRMWValue(atomic.getOperation(), builder_, before, operand),
                                address, Align(1));
    results = builder_.insertLane(results, before, lane);
  }
  return results;
}

}  // namespace rl::cpu
