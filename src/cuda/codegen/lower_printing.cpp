#include "cuda/codegen/lower_printing.h"

#include <llvm/Support/xxhash.h>

#include "cuda/codegen/shader_code.h"
#include "ir/host_calls.h"
#include "ir/print_buffer.h"
#include "passes/rewrite.h"

using namespace llvm;

namespace rl::cuda {
namespace {

// It only puts the lines in order, so a huge launch may give two invocations one rank.
Value* createRank(IRBuilderBase& builder, const ir::HostOp& call) {
  Value* rank = builder.getInt64(0);
  for (auto [part, shift] : zip(call.id(), std::array{0, 32, 52}))
    rank = builder.CreateAdd(builder.CreateShl(builder.CreateZExt(part, builder.getInt64Ty()), shift), rank);
  return rank;
}

}  // namespace

PreservedAnalyses LowerPrintingPass::run(Module& module, ModuleAnalysisManager&) const {
  bool prints = false;
  for (Function& function : module)
    prints |= passes::lowerEach<ir::HostOp>(function, [&](IRBuilderBase& builder, ir::HostOp& call) {
      const uint64_t key = xxh3_64bits(call.text());
      if (formats) formats->push_back({key, call.text().str()});
      const SmallVector<Value*> values(call.values());
      Value* buffer = ir::createHostField(builder, 0);
      ir::createPrintRecord(builder, buffer, createRank(builder, call), builder.getInt64(key), values);
      return builder.getInt64(0);
    });
  if (!prints) return PreservedAnalyses::all();
  ir::eraseUnusedTexts(module);
  return PreservedAnalyses::none();
}

}  // namespace rl::cuda
