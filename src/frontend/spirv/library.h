// Calls to the shader library, typed by its C prototypes.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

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

  Scalar operator()(Translator& t, std::conditional_t<true, Scalar, Parameters>... arguments) const {
    llvm::LLVMContext& context = t.b.getContext();
    auto* type =
        llvm::FunctionType::get(llvmTypeOf<Returned>(context), {llvmTypeOf<Parameters>(context)...}, false);
    return t.b.CreateCall(t.function.getParent()->getOrInsertFunction(name, type), {arguments...});
  }
};

}  // namespace rl::spirv

#define RL_LIBRARY(function) (LibraryFunction<decltype(function)>{#function})
