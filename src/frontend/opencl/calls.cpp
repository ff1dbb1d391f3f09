#include "frontend/opencl/calls.h"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace rl::opencl {
namespace {

// The name, and the mangled parameters.
std::pair<StringRef, StringRef> splitName(const Function& function) {
  StringRef rest = function.getName();
  size_t length = 0;
  if (!rest.consume_front("_Z") || rest.consumeInteger(10, length)) return {function.getName(), ""};
  return {rest.take_front(length), rest.substr(length)};
}

}  // namespace

StringRef plainNameOf(const Function& function) { return splitName(function).first; }

StringRef builtinNameOf(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  return callee && callee->isDeclaration() ? plainNameOf(*callee) : "";
}

bool takesUnsigned(const CallInst& call) {
  StringRef type = splitName(*call.getCalledFunction()).second;
  type.consume_front("P");
  if (type.consume_front("U3AS")) type = type.substr(1);
  type = type.ltrim("VK");
  type.consume_front("U7_Atomic");
  return type.find_first_of("htjm") == 0;
}

SmallVector<const Function*> reachableFrom(const Function& function) {
  SmallSetVector<const Function*, 6> found;
  found.insert(&function);
  for (size_t next = 0; next < found.size(); ++next)
    for (const Instruction& instruction : instructions(found[next]))
      if (const auto* call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
        found.insert(call->getCalledFunction());
  return found.takeVector();
}

void lowerBuiltinCalls(Function& function, function_ref<Value*(IRBuilderBase&, CallInst&, StringRef)> lower) {
  for (CallInst* call : ir::collect<CallInst>(function)) {
    StringRef name = builtinNameOf(*call);
    if (name.empty()) continue;
    IRBuilder<> builder(call);
    Value* value = lower(builder, *call, name);
    if (!value) continue;
    if (!call->getType()->isVoidTy()) call->replaceAllUsesWith(value);
    call->eraseFromParent();
  }
}

}  // namespace rl::opencl
