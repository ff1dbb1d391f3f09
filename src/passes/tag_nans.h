// Makes each NaN tell where it came from.
//
// An operation that makes a NaN from numbers gives one whose payload is a hash of that operation's place.
// Processors keep the payload of a NaN operand, so it lasts through arithmetic, memory and other shaders. The
// module lists the places; see ir::nanOriginsOf. It must run before the shader library is linked.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

struct TagNansPass : llvm::PassInfoMixin<TagNansPass> {
  static llvm::PreservedAnalyses run(llvm::Function& shader, llvm::FunctionAnalysisManager& analyses);
};

}  // namespace rl::passes
