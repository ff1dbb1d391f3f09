#include "cpu/codegen/lane_addresses.h"

#include "abi/batch.h"
#include "ir/ops.h"

using namespace llvm;

namespace rl::cpu {
namespace {

// Offsets in one window of this size share their lanes' addresses.
constexpr int64_t kWindow = 256;
constexpr int64_t kEveryWindow = INT64_MAX - 1;
constexpr int64_t kScratchSize = kWindow + abi::kReadAhead;
static_assert(kScratchSize <= abi::kScratchBeforeMemory);

GetElementPtrInst* asSum(Value* address) {
  auto* sum = dyn_cast<GetElementPtrInst>(address);
  return sum && sum->getNumIndices() == 1 ? sum : nullptr;
}

}  // namespace

void LaneAddresses::addParameter(Argument* parameter, Value* memory, Value* offsets) {
  parameters_[parameter] = {memory, offsets};
}

void LaneAddresses::restart(Value* mask) {
  mask_ = mask;
  found_.clear();
}

// Loads are quicker than moves from vector registers.
Value* LaneAddresses::putInMemory(Value* vector) {
  if (!vector_) vector_ = builder_.createVariable(builder_.vectorOf(builder_.getPtrTy()), "addresses");
  builder_.CreateStore(vector, vector_);
  return vector_;
}

LaneAddresses::Lanes LaneAddresses::fromArray(Value* start, Value* array, bool areSigned) {
  Type* word = builder_.getInt32Ty();
  Lanes lanes;
  for (unsigned lane : seq(builder_.lanes())) {
    Value* offset = builder_.CreateLoad(word, builder_.CreateConstGEP1_32(word, array, lane));
    lanes.push_back(
        builder_.CreatePtrAdd(start, builder_.CreateIntCast(offset, builder_.getInt64Ty(), areSigned)));
  }
  return lanes;
}

LaneAddresses::Lanes LaneAddresses::from(Value* start, Value* offsets, bool areSigned) {
  return fromArray(start, putInMemory(offsets), areSigned);
}

LaneAddresses::Lanes LaneAddresses::displaced(Lanes lanes, int64_t offset) {
  for (Value*& address : lanes) address = ir::createOffset(builder_, address, offset);
  return lanes;
}

LaneAddresses::Lanes LaneAddresses::redirectIdleLanes(Value* addresses, int64_t offset) {
  if (!scratch_) {
    scratch_ = builder_.createVariable(ArrayType::get(builder_.getInt8Ty(), kScratchSize), "scratch");
    scratch_->setAlignment(Align(16));
  }
  Type* pointer = builder_.getPtrTy();
  Value* array = putInMemory(
      builder_.blend(mask_, addresses, builder_.splat(ir::createOffset(builder_, scratch_, -offset))));
  Lanes lanes;
  for (unsigned lane : seq(builder_.lanes()))
    lanes.push_back(builder_.CreateLoad(pointer, builder_.CreateConstGEP1_32(pointer, array, lane)));
  return lanes;
}

// What lies at a uniform offset from a parameter can be read in idle lanes too.
std::optional<LaneAddresses::Parameter> LaneAddresses::asParameter(Value* address) {
  if (auto known = parameters_.find(address); known != parameters_.end()) return known->second;
  GetElementPtrInst* sum = asSum(address);
  if (!sum || divergence_.varies(sum->getOperand(1))) return std::nullopt;
  std::optional<Parameter> start = asParameter(sum->getPointerOperand());
  if (start)
    start->memory =
        builder_.CreateGEP(sum->getSourceElementType(), start->memory, values_.get(sum->getOperand(1)));
  return start;
}

// For any offset from a parameter. `offsets` is then a wide word and not an array.
std::optional<LaneAddresses::Parameter> LaneAddresses::asWideOffsets(Value* address) {
  Type* words = builder_.vectorOf(builder_.getInt32Ty());
  if (auto known = parameters_.find(address); known != parameters_.end())
    return Parameter{known->second.memory,
                     builder_.CreateAlignedLoad(words, known->second.offsets, Align(4))};
  GetElementPtrInst* sum = asSum(address);
  std::optional<Parameter> start = sum ? asWideOffsets(sum->getPointerOperand()) : std::nullopt;
  if (!start) return std::nullopt;
  Value* size = ConstantInt::get(words, sum->getDataLayout().getTypeAllocSize(sum->getSourceElementType()));
  Value* index = builder_.CreateSExtOrTrunc(values_.wide(sum->getOperand(1)), words);
  return Parameter{start->memory, builder_.CreateAdd(start->offsets, builder_.CreateMul(index, size))};
}

LaneAddresses::Lanes LaneAddresses::redirected(Value* base, int64_t window) {
  std::optional<Parameter> address = isInt<31>(window) ? asWideOffsets(base) : std::nullopt;
  if (!address) return redirectIdleLanes(values_.wide(base), window);
  Value* scratch = ConstantInt::getSigned(address->offsets->getType(), -kScratchSize - window);
  return from(address->memory, builder_.blend(mask_, address->offsets, scratch), /*areSigned=*/true);
}

LaneAddresses::Lanes LaneAddresses::at(Value* base, int64_t offset, bool isLoad) {
  std::optional<Parameter> parameter = isLoad ? asParameter(base) : std::nullopt;
  int64_t window = parameter ? kEveryWindow : offset & -kWindow;
  Lanes& lanes = found_[{base, window >> 1}];
  if (lanes.empty())
    lanes = parameter ? fromArray(parameter->memory, parameter->offsets, /*areSigned=*/false)
                      : redirected(base, window);
  return displaced(lanes, offset);
}

}  // namespace rl::cpu
