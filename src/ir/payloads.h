// What lets a scheduler refuse a shader whose payload, or callable data, is larger than its caller's.
#pragma once

#include <llvm/IR/Instruction.h>

#include <optional>

namespace rl::ir {

// A number on a shader: it touches no more than this many bytes of the payload that it is given.
constexpr const char* kPayloadReach = "rl.payload-reach";

// Another: the size that it declares for that payload, padded as a caller would pad it.
constexpr const char* kPayloadSize = "rl.payload-size";

// What a trace or a call passes. Null for any other instruction.
llvm::Value* payloadOf(const llvm::Instruction& stop);

// The bytes that a trace or a call passes. They go along to its rl.suspend and rl.leave.
std::optional<uint32_t> payloadRoomOf(const llvm::Instruction& stop);
void setPayloadRoom(llvm::Instruction& stop, std::optional<uint32_t> size);

}  // namespace rl::ir
