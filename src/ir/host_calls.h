// Calls from a shader to the host. The host sees the file and line of the call's debug location.
#pragma once

#include "abi/host_calls.h"
#include "ir/ops.h"

namespace rl::ir {

struct HostOp : OpCall<Op::Host> {
  abi::Event event() const { return constant<abi::Event>(0); }
  Stage stage() const { return constant<Stage>(1); }
  uint32_t ordinal() const { return constant(2); }
  llvm::StringRef text() const;
  auto id() const { return llvm::make_range(arg_begin() + 4, arg_begin() + 7); }
  auto values() const { return llvm::drop_begin(args(), 7); }
};

// Values are scalars of up to 64 bits, and arrive as their bits with zeros above. Gives the answer, an i64.
// `ordinal` tells calls apart that have no debug location.
llvm::CallInst* createHostCall(llvm::IRBuilderBase& builder, abi::Event event, Stage stage,
                               llvm::ArrayRef<llvm::Value*> values = {}, llvm::StringRef text = "",
                               uint32_t ordinal = 0);

struct SiteDescription {
  abi::Event event;
  Stage stage;
  const llvm::DILocation* location;  // may be null
  llvm::StringRef text;
  uint32_t ordinal;
};

// An abi::CallSite with its characters, and a constant that holds them.
llvm::Constant* bytesOfSite(llvm::Module& module, const SiteDescription& site);
llvm::GlobalVariable* createSite(llvm::Module& module, llvm::Constant* bytes);

// For after the calls have been lowered.
void eraseUnusedTexts(llvm::Module& module);

// The address of a field of the thread's abi::Host.
llvm::Value* createHostField(llvm::IRBuilderBase& builder, size_t offset);

}  // namespace rl::ir
