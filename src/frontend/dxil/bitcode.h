// DXIL is LLVM 3.7 bitcode, which today's LLVM still reads.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <span>

#include "support/result.h"

namespace rl::dxil {

// Reads no function's body yet, and verifies nothing. The bytes must outlive the module.
Result<std::unique_ptr<llvm::Module>> loadBitcode(std::span<const uint8_t> bitcode,
                                                  llvm::LLVMContext& context);

// A pointer in metadata, with the type that it had before pointers lost theirs. Either may be null.
struct Symbol {
  const llvm::GlobalVariable* variable = nullptr;
  llvm::Type* type = nullptr;
};
Symbol symbolOf(const llvm::Metadata* operand);

}  // namespace rl::dxil
