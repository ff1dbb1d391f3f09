// The function into which a front end writes a shader.
#pragma once

#include "frontend/common/scalars.h"
#include "ir/interface.h"
#include "ir/views.h"

namespace rl::frontend {

constexpr unsigned kMaxCallDepth = 64;

// The parameters of a draft.
enum class Parameter : unsigned { Payload, CallableData, HitAttributes, Count };

llvm::Function& createDraft(llvm::Module& module, Stage stage, const llvm::Twine& name);

// Moves the code to a shader that has only the parameters that it uses.
llvm::Function& finishDraft(llvm::Function& draft, const ShaderInterface& interface);

void requireWorkgroupSize(const std::array<uint32_t, 3>& size);
void requireWorkgroupMemory(uint64_t size);
void requireHitAttributeSize(uint64_t size);
void requireStage(Stage stage, llvm::ArrayRef<Stage> allowed);

Scalar readBuiltin(Builder& b, ir::Builtin builtin, unsigned component = 0);

// Of the ray that invoked the shader; refuses a stage that lacks the value.
Scalar readIncoming(Builder& b, Stage stage, ir::RayValue value, unsigned component);
Scalar readQuery(Builder& b, Scalar query, ir::RayValue value, unsigned component, bool isCommitted);
// Op::Trace or Op::Call; refuses a stage that may not. `payloadType` is for ir::kPayloadType, and may be
// empty.
void invokeShader(Builder& b, Stage stage, ir::Op op, const Leaves& operands, llvm::StringRef payloadType);

}  // namespace rl::frontend
