// The inputs, outputs and attributes of graphics stages.
#pragma once

#include "abi/stage.h"
#include "ir/ops.h"

namespace rl::ir {

// Flags of a fragment shader.
constexpr const char* kHasEarlyTests = "rl.early-tests";
constexpr const char* kRunsPerSample = "rl.per-sample";
constexpr const char* kReadsAttachments = "rl.reads-attachments";
constexpr const char* kDiscards = "rl.discards";  // no front end sets it

// Takes the place of kStage in a function that is only for push analysis, which also knows the stages "hull",
// "domain" and "geometry". The attributes below describe those.
constexpr const char* kGraphicsStage = "rl.graphics-stage";

// By either attribute. Empty for a function that is no entry point.
llvm::StringRef stageNameOf(const llvm::Function& function);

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

struct InputAtOp : OpCall<Op::InputAt> {
  uint32_t attribute() const { return constant(0); }
  uint32_t component() const { return constant(1); }
  Interpolation interpolation() const { return constant<Interpolation>(2); }
  llvm::Value* offset(unsigned axis) const { return getArgOperand(3 + axis); }
};

struct VertexInputOp : OpCall<Op::VertexInput> {
  llvm::Value* vertex() const { return getArgOperand(0); }
  llvm::Value* attribute() const { return getArgOperand(1); }
  llvm::Value* component() const { return getArgOperand(2); }
};

struct TessellationCoordinateOp : OpCall<Op::TessellationCoordinate> {
  unsigned axis() const { return constant(0); }
};

// Vulkan's built-ins of these names, and two more.
enum class StageValue : uint32_t {
  VertexIndex,
  InstanceIndex,
  BaseVertex,
  BaseInstance,
  DrawIndex,
  ViewIndex,  // the only one of both stages
  FragCoord,
  PointCoord,
  FrontFacing,
  PrimitiveId,
  Layer,
  ViewportIndex,
  SampleId,
  SampleMask,
  SampleCount,
  StartsAsHelper,
};

unsigned componentsOf(StageValue value);
constexpr bool isFloat(StageValue value) {
  return value == StageValue::FragCoord || value == StageValue::PointCoord;
}
constexpr bool existsIn(StageValue value, Stage stage) {
  return (stage == Stage::Vertex && value <= StageValue::ViewIndex) ||
         (stage == Stage::Fragment && value >= StageValue::ViewIndex);
}

struct StageValueOp : OpCall<Op::StageValue> {
  StageValue value() const { return constant<StageValue>(0); }
  unsigned component() const { return constant(1); }
};

struct OutputOp : OpCall<Op::Output> {
  uint32_t row() const { return constant(0); }
  llvm::Value* value() const { return getArgOperand(1); }
};

// A lane's result is the value of lane `from` + step(), less that of `from`, which is its own number without
// clearedBits().
struct DerivativeOp : OpCall<Op::Derivative> {
  llvm::Value* value() const { return getArgOperand(0); }
  uint32_t step() const { return constant(1) == 0 ? 1 : 2; }
  uint32_t clearedBits() const { return constant<bool>(2) ? step() : 3; }
};

llvm::Value* createStageValue(llvm::IRBuilderBase& builder, StageValue value, unsigned component = 0);

// One coordinate of a sample within its pixel, or of the pixel's centre unless `hasSamples`.
llvm::Value* createSamplePosition(llvm::IRBuilderBase& builder, llvm::Value* hasSamples, llvm::Value* sample,
                                  unsigned axis);

// Whether it can be seen from outside the invocation, as a store to a buffer or an image can.
bool hasSideEffect(const llvm::Instruction& instruction);

}  // namespace rl::ir
