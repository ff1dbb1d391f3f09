// Tells the translation where each resource is: among the root arguments, in a heap, or at a binding.
#pragma once

#include "frontend/dxil/binder.h"
#include "frontend/dxil/reader.h"

namespace rl::dxil {

Register registerOf(const Declaration& resource);

class RootBinder : public Binder {
 public:
  explicit RootBinder(const RootArguments& arguments) : arguments_(arguments) {}

  Result<Location> locate(llvm::IRBuilderBase& builder, const Declaration& resource,
                          llvm::Value* index) override;

 private:
  const RootArguments& arguments_;
};

}  // namespace rl::dxil
