// Describes the types of variables to a debugger.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include "frontend/spirv/types.h"

namespace rl::spirv {

class DebugTypes {
 public:
  DebugTypes(const Binary& binary, llvm::DIBuilder& builder) : binary_(binary), builder_(builder) {}

  // In the natural layout. Null for a type with nothing to show, such as an image or a query.
  llvm::DIType* of(const Type& type);

 private:
  llvm::DIType* describe(const Type& type);
  llvm::DIType* describeRecord(const Type& type, const std::string& name);

  const Binary& binary_;
  llvm::DIBuilder& builder_;
  std::unordered_map<Id, llvm::DIType*> described_;
};

}  // namespace rl::spirv
