// The inputs of graphics stages. A shader of such a stage is a function with the attribute kGraphicsStage.
#pragma once

#include "ir/ops.h"

namespace rl::ir {

// "vertex", "hull", "domain", "geometry" or "fragment".
constexpr const char* kGraphicsStage = "rl.graphics-stage";

// Numbers.
constexpr const char* kInputVertices = "rl.input-vertices";       // of a patch or a primitive
constexpr const char* kInputAttributes = "rl.input-attributes";   // declared for each vertex
constexpr const char* kInstanceIdInput = "rl.instance-id-input";  // 4 * attribute + component

// Flags.
constexpr const char* kEightPatches = "rl.eight-patches";  // share a hull shader's thread
constexpr const char* kHasVertexHeader = "rl.has-vertex-header";
constexpr const char* kHasClipInputs = "rl.has-clip-inputs";   // or cull inputs
constexpr const char* kIsInstanced = "rl.instanced";           // a geometry shader
constexpr const char* kUnpackedInputs = "rl.unpacked-inputs";  // each component keeps its place

enum class Interpolation : uint32_t {
  Constant,
  PerVertex,
  Perspective,
  PerspectiveCentroid,
  PerspectiveSample,
  Linear,
  LinearCentroid,
  LinearSample,
};

struct InputOp : OpCall<Op::Input> {
  llvm::Value* attribute() const { return getArgOperand(0); }
  llvm::Value* component() const { return getArgOperand(1); }
  Interpolation interpolation() const { return constant<Interpolation>(2); }
};

struct VertexInputOp : OpCall<Op::VertexInput> {
  llvm::Value* vertex() const { return getArgOperand(0); }
  llvm::Value* attribute() const { return getArgOperand(1); }
  llvm::Value* component() const { return getArgOperand(2); }
};

struct TessellationCoordinateOp : OpCall<Op::TessellationCoordinate> {
  unsigned axis() const { return constant(0); }
};

}  // namespace rl::ir
