// Builds what an invocation reads from its abi::VertexBlock or abi::FragmentBlock.
#pragma once

#include <array>

#include "ir/stage_inputs.h"

namespace rl::cpu {

// A place in a pixel, as a distance from its corner.
using PixelOffset = std::array<llvm::Value*, 2>;

class StageBlock {
 public:
  StageBlock(llvm::IRBuilderBase& builder, Stage stage) : builder_(builder), stage_(stage) {}

  // The invocation's word of the row that starts at this byte of the block.
  llvm::Value* wordOf(size_t row);

  llvm::Value* value(ir::StageValue value, unsigned component);

  // Only for fragment shaders. A slot is a word of each vertex of the primitive.
  llvm::Value* flatInput(llvm::Type* type, uint32_t slot);
  llvm::Value* interpolate(uint32_t slot, bool isLinear, PixelOffset offset);
  PixelOffset usualOffset();
  PixelOffset centroidOffset();

 private:
  llvm::Value* load(llvm::Type* type, llvm::Value* base, size_t offset);
  llvm::Value* loadWord(llvm::Value* base, size_t offset) {
    return load(builder_.getInt32Ty(), base, offset);
  }
  llvm::Value* loadFloat(llvm::Value* base, size_t offset) {
    return load(builder_.getFloatTy(), base, offset);
  }
  llvm::Value* block();
  llvm::Value* batch();
  llvm::Value* primitive();
  llvm::Value* pixel(unsigned axis);
  llvm::Value* coverage();
  llvm::Value* planeAt(size_t plane, PixelOffset offset);
  llvm::Value* fragCoord(unsigned component);

  llvm::IRBuilderBase& builder_;
  Stage stage_;
};

}  // namespace rl::cpu
