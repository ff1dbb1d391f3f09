// Calls to the shader library, typed by its C prototypes.
#pragma once

#include <llvm/IR/Module.h>

#include "frontend/common/scalars.h"

namespace rl::frontend {

template <class T>
llvm::Type* llvmTypeOf(llvm::LLVMContext& context) {
  if constexpr (std::is_void_v<T>)
    return llvm::Type::getVoidTy(context);
  else if constexpr (std::is_pointer_v<T>)
    return llvm::PointerType::getUnqual(context);
  else
    return llvm::Type::getScalarTy<T>(context);
}

template <class Prototype>
struct LibraryFunction;

template <class Returned, class... Parameters>
struct LibraryFunction<Returned(Parameters...)> {
  const char* name;

  Scalar operator()(Builder& b, std::conditional_t<true, Scalar, Parameters>... arguments) const {
    llvm::LLVMContext& context = b.getContext();
    auto* type =
        llvm::FunctionType::get(llvmTypeOf<Returned>(context), {llvmTypeOf<Parameters>(context)...}, false);
    return b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), {arguments...});
  }
};

}  // namespace rl::frontend

#define RL_LIBRARY(function) (::rl::frontend::LibraryFunction<decltype(function)>{#function})
