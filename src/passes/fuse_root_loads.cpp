#include "passes/fuse_root_loads.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

#include "abi/dispatch.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::passes {
namespace {

constexpr unsigned kWordSize = 4;

struct Read {
  LoadInst* load;
  int64_t begin, end;  // bytes from the start of the globals
};

// Sorted by offset.
SmallVector<Read> findReads(Function& function, const DominatorTree& dominators) {
  const DataLayout& layout = function.getDataLayout();
  SmallVector<Read> reads;
  for (LoadInst* load : ir::collect<LoadInst>(function)) {
    int64_t offset = 0;
    Value* base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
    if (ir::opOf(*base) != ir::Op::Globals || !load->isSimple() || !load->getType()->isSingleValueType())
      continue;
    uint64_t bits = layout.getTypeSizeInBits(load->getType());
    if (offset >= 0 && offset % kWordSize == 0 && bits % (8 * kWordSize) == 0 &&
        dominators.isReachableFromEntry(load->getParent()))
      reads.push_back({load, offset, offset + int64_t(bits / 8)});
  }
  sort(reads, [](const Read& a, const Read& b) { return a.begin < b.begin; });
  return reads;
}

Value* extract(IRBuilderBase& builder, Value* block, unsigned firstWord, unsigned words, Type* type) {
  Value* bits = words == 1 ? builder.CreateExtractElement(block, firstWord)
                           : builder.CreateShuffleVector(block, createSequentialMask(firstWord, words, 0));
  return createSameBits(builder, bits, type);
}

void fuse(ArrayRef<Read> reads, int64_t end, const DominatorTree& dominators) {
  Instruction* first = reads.front().load;
  for (const Read& read : reads) first = dominators.findNearestCommonDominator(first, read.load);
  IRBuilder<> builder(first);
  int64_t begin = reads.front().begin;
  Value* block =
      ir::createInvariantLoad(builder, FixedVectorType::get(builder.getInt32Ty(), (end - begin) / kWordSize),
                              ir::createOffset(builder, ir::createOp(builder, ir::Op::Globals), begin),
                              commonAlignment(Align::Of<abi::DispatchGlobals>(), begin));
  for (const Read& read : reads) {
    builder.SetInsertPoint(read.load);
    Value* address = read.load->getPointerOperand();
    ir::replace(read.load, extract(builder, block, (read.begin - begin) / kWordSize,
                                   (read.end - read.begin) / kWordSize, read.load->getType()));
    RecursivelyDeleteTriviallyDeadInstructions(address);
  }
}

}  // namespace

Expected<FuseRootLoadsPass> FuseRootLoadsPass::parse(StringRef parameters) {
  if (parameters.empty()) return FuseRootLoadsPass();
  unsigned size = 0;
  if (!parameters.consume_front("granule=") || !to_integer(parameters, size) || !isPowerOf2_32(size) ||
      size < 16 || size > 256)
    return createStringError("expected granule=BYTES, with a power of two from 16 to 256");
  return FuseRootLoadsPass(size);
}

PreservedAnalyses FuseRootLoadsPass::run(Function& function, FunctionAnalysisManager& analyses) const {
  const DominatorTree& dominators = analyses.getResult<DominatorTreeAnalysis>(function);
  SmallVector<Read> reads = findReads(function, dominators);
  bool hasChanged = false;
  for (ArrayRef<Read> rest = reads; !rest.empty();) {
    size_t count = 0;
    int64_t end = rest.front().end;
    while (count < rest.size() && rest[count].begin / granuleSize_ <= (end - 1) / granuleSize_ + 1)
      end = std::max(end, rest[count++].end);
    if (count > 1) fuse(rest.take_front(count), end, dominators);
    hasChanged |= count > 1;
    rest = rest.drop_front(count);
  }
  return preserveControlFlow(hasChanged);
}

}  // namespace rl::passes
