// Values that are delivered before a shader starts: as trailing parameters, and later as reads.
#pragma once

#include "ir/ops.h"

namespace rl::ir {

// Each such parameter has one of these attributes, with a number. A uniform one is also `inreg`.
constexpr const char* kFromRoot = "rl.from-root";              // a word of the global root signature
constexpr const char* kFromBlock = "rl.from-block";            // an operand of rl.pushed
constexpr const char* kFromInput = "rl.from-input";            // an input index
constexpr const char* kFromCoordinate = "rl.from-coordinate";  // an operand of rl.tessellation.coordinate

inline bool isPushed(const llvm::Argument& parameter) {
  return llvm::any_of(std::array{kFromRoot, kFromBlock, kFromInput, kFromCoordinate},
                      [&](const char* source) { return parameter.hasAttribute(source); });
}

struct PushedOp : OpCall<Op::Pushed> {
  uint32_t index() const { return constant(0); }
};

}  // namespace rl::ir
