#include "passes/push_reads.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include "ir/shader.h"
#include "passes/push_sums.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr uint32_t kWord = sizeof(uint32_t);

// Empty for a type that is not made of 32-bit elements.
std::optional<uint32_t> wordsOf(const LoadInst& load) {
  Type* element = load.getType()->getScalarType();
  if (!element->isSingleValueType() || load.getDataLayout().getTypeSizeInBits(element) != 8 * kWord)
    return std::nullopt;
  auto* vector = dyn_cast<FixedVectorType>(load.getType());
  return vector ? vector->getNumElements() : 1;
}

// Counts the elements of all the ranges.
std::optional<uint32_t> positionIn(ArrayRef<DescriptorRange> ranges, const abi::PushedBuffer& buffer) {
  uint32_t first = 0;
  for (const DescriptorRange& range : ranges) {
    uint32_t distance = buffer.descriptor - range.offset;
    if (range.tableWord == buffer.addressWord && buffer.descriptor >= range.offset && range.stride &&
        distance % range.stride == 0 && distance / range.stride < range.count)
      return first + distance / range.stride;
    first += range.count;
  }
  return std::nullopt;
}

abi::PushedBuffer sourceOf(uint32_t addressWord, uint32_t descriptor, const RootSum& offset) {
  return {addressWord, descriptor, offset.offsetWord.value_or(abi::PushedBuffer::kNone),
          offset.hasSignedOffset};
}

class Finder {
 public:
  Finder(Function& shader, const PushOptions& options)
      : shader_(shader), layout_(shader.getDataLayout()), options_(options) {}

  std::optional<ConstantRead> examine(LoadInst& load) {
    std::optional<uint32_t> words = wordsOf(load);
    if (!words || !load.isSimple() || !load.hasMetadata(LLVMContext::MD_invariant_load)) return std::nullopt;
    int64_t distance = 0;
    Value* base = GetPointerBaseWithConstantOffset(load.getPointerOperand(), distance, layout_);
    auto* access = dyn_cast<ir::BufferAddressOp>(base);
    std::optional<ConstantRead> read =
        access ? throughDescriptor(load, *words, *access, distance) : throughAddress(load, *words);
    return read && read->offset % kWord == 0 && isUInt<32>(read->end - kWord) ? read : std::nullopt;
  }

 private:
  std::optional<ConstantRead> throughDescriptor(LoadInst& load, uint32_t words, ir::BufferAddressOp& access,
                                                int64_t distance) const {
    if (access.isForWriting() || distance < 0 || distance + words * kWord > access.size())
      return std::nullopt;
    std::optional<RootSum> offset = splitRootOffset(access.offset(), kPushUnit);
    if (!offset || !isUInt<32>(offset->constant) || (offset->offsetWord && !isDynamic(*offset->offsetWord)))
      return std::nullopt;
    std::optional<RootSum> table = splitRootAddress(access.descriptor(), layout_);
    if (!table || table->offsetWord || table->constant >= abi::PushedBuffer::kNone) return std::nullopt;
    ConstantBuffer buffer{sourceOf(*table->baseWord, table->constant, *offset)};
    buffer.slot = positionIn(options_.bound, buffer.source);
    if (buffer.slot ? buffer.slot == options_.inlineSlot || *buffer.slot > options_.highestSlot
                    : !positionIn(options_.bindless, buffer.source))
      return std::nullopt;
    return ConstantRead{&load, buffer,  uint32_t(offset->constant + distance),
                        words, &access, offset->constant + access.size()};
  }

  bool isDynamic(uint32_t word) const {
    return !options_.forbidsDynamicOffsets && word >= options_.firstDynamicWord &&
           word - options_.firstDynamicWord < options_.dynamicWords;
  }

  // The runtime cannot check a raw address, so it may follow only one that the shader is sure to follow.
  // Shaders of other stages may never run.
  std::optional<ConstantRead> throughAddress(LoadInst& load, uint32_t words) {
    std::optional<Stage> stage = ir::stageOf(shader_);
    if (stage != Stage::Compute && stage != Stage::RayGeneration) return std::nullopt;
    std::optional<RootSum> sum = splitRootAddress(load.getPointerOperand(), layout_);
    const auto& listed = options_.addressWords;
    if (!sum || !isUInt<32>(sum->constant) || !listed.contains(*sum->baseWord) ||
        (sum->offsetWord && !listed.contains(*sum->offsetWord)))
      return std::nullopt;
    if (!listed.at(*sum->baseWord) && !isAlwaysReached(load)) return std::nullopt;
    return ConstantRead{&load,
                        {sourceOf(*sum->baseWord, abi::PushedBuffer::kNone, *sum)},
                        uint32_t(sum->constant),
                        words,
                        nullptr,
                        sum->constant + words * kWord};
  }

  bool isAlwaysReached(const LoadInst& load) {
    if (!dominators_) {
      dominators_.emplace(shader_);
      for (ReturnInst* end : ir::collect<ReturnInst>(shader_))
        if (dominators_->isReachableFromEntry(end->getParent())) returns_.push_back(end->getParent());
    }
    return !returns_.empty() &&
           all_of(returns_, [&](BasicBlock* end) { return dominators_->dominates(load.getParent(), end); });
  }

  Function& shader_;
  const DataLayout& layout_;
  const PushOptions& options_;
  std::optional<DominatorTree> dominators_;  // few shaders need it
  SmallVector<BasicBlock*> returns_;
};

}  // namespace

std::vector<ConstantRead> findConstantReads(Function& shader, const PushOptions& options) {
  Finder finder(shader, options);
  std::vector<ConstantRead> reads;
  for (LoadInst* load : ir::collect<LoadInst>(shader))
    if (std::optional<ConstantRead> read = finder.examine(*load)) reads.push_back(*read);
  return reads;
}

}  // namespace rl::passes
