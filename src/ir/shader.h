// A shader is a function with the attribute "rl.stage". Its other attributes complete its interface.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>

#include "ir/interface.h"

namespace rl::ir {

// Little-endian with 64-bit pointers, which every target agrees with. Vectors are aligned like their
// elements.
constexpr const char* kDataLayout =
    "e-i64:64-v16:8-v24:8-v32:16-v48:16-v64:32-v96:32-v128:32-v192:64-v256:64-n32:64";

constexpr const char* kStage = "rl.stage";

// Pointer parameters of a shader, in this order, of which it may omit any.
constexpr const char* kHasPayload = "rl.has-payload";
constexpr const char* kHasCallableData = "rl.has-callable-data";
constexpr const char* kHasHitAttributes =
    "rl.has-hit-attributes";  // abi::kMaxHitAttributeSize readable bytes

// Numbers; 0 when absent.
constexpr const char* kWorkgroupMemorySize = "rl.workgroup-memory";
constexpr const char* kQuerySlots = "rl.query-slots";
constexpr const char* kArgumentSize =
    "rl.argument-size";  // bytes of abi::FrameArguments that start the frame
constexpr const char* kFrameSize = "rl.frame-size";

// The frame holds addresses of its own variables, so rl.frame is not the only way to them.
constexpr const char* kFrameEscapes = "rl.frame-escapes";

// No operation of this shader may take a single-precision denormal for zero.
constexpr const char* kKeepsDenormals = "rl.keeps-denormals";

// The scheduler must keep this shader's subgroups together.
constexpr const char* kKeepsSubgroups = "rl.keeps-subgroups";

std::unique_ptr<llvm::Module> createModule(llvm::StringRef name, llvm::LLVMContext& context);

std::optional<Stage> stageOf(const llvm::Function& function);
void setStage(llvm::Function& function, Stage stage);
llvm::SmallVector<llvm::Function*> shadersOf(llvm::Module& module);

std::array<uint32_t, 3> workgroupSizeOf(const llvm::Function& shader);
void setWorkgroupSize(llvm::Function& shader, std::array<uint32_t, 3> size);

uint32_t numberOf(const llvm::Function& function, llvm::StringRef attribute);
void setNumber(llvm::Function& function, llvm::StringRef attribute, uint32_t number);

}  // namespace rl::ir
