// The CPU back end, from a front end's module to machine code.
#pragma once

#include "cpu/codegen/machine.h"
#include "cpu/shader_layout.h"
#include "ir/root_signature.h"

namespace llvm {
class Module;
class raw_ostream;
}  // namespace llvm

namespace rl::cpu {

struct CompileOptions {
  Machine machine;
  bool checksEachPass = false;
  llvm::raw_ostream* report = nullptr;           // for statistics
  void (*beforeSplit)(llvm::Module&) = nullptr;  // lets a test change the prepared shader
};

// Leaves one abi::BatchFunction in the module for each function of the layout.
Result<ShaderLayout> lowerToBatches(llvm::Module& module, const RootSignature& root,
                                    const CompileOptions& options);

// Makes the CPU targets known to LLVM, once.
void registerTargets();

enum class CodeFormat { Object, Assembly };

Result<std::string> generateCode(llvm::Module& module, const Machine& machine, CodeFormat format);

}  // namespace rl::cpu
