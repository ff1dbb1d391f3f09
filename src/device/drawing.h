// What a device that can draw offers. The values of all enumerations, and the numbers of formats, are
// Vulkan's.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "abi/graphics.h"
#include "device/memory.h"
#include "support/result.h"

namespace rl {
class CompiledShader;
}

namespace rl::draw {

constexpr uint32_t kMaxVertexBindings = 32;
constexpr uint32_t kMaxVertexAttributes = abi::kLocations;
constexpr uint32_t kMaxColorAttachments = abi::kColorAttachments;
constexpr uint32_t kMaxViews = 8;
constexpr uint32_t kMaxSide = 16384;  // of an attachment or a viewport, which lies within twice that of 0
constexpr uint32_t kSubPixelBits = 8;
// The least of each is 1, and any size between will do. Lines are strict: they are rectangles.
constexpr float kMaxPointSize = 256;
constexpr float kMaxLineWidth = 256;

bool isVertexFormat(uint32_t format);
// All but the integer ones can be blended.
bool isColorAttachmentFormat(uint32_t format);

// --- Fixed-function state.

enum class Topology : uint8_t { Points, Lines, LineStrip, Triangles, TriangleStrip, TriangleFan };
enum class PolygonMode : uint8_t { Fill, Line, Point };
enum class CullMode : uint8_t { None, Front, Back, Both };
enum class FrontFace : uint8_t { CounterClockwise, Clockwise };
enum class CompareOp : uint8_t { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always };
enum class StencilOp : uint8_t {
  Keep,
  Zero,
  Replace,
  IncrementAndClamp,
  DecrementAndClamp,
  Invert,
  IncrementAndWrap,
  DecrementAndWrap
};
enum class BlendFactor : uint8_t {
  Zero,
  One,
  SourceColor,
  OneMinusSourceColor,
  TargetColor,
  OneMinusTargetColor,
  SourceAlpha,
  OneMinusSourceAlpha,
  TargetAlpha,
  OneMinusTargetAlpha,
  ConstantColor,
  OneMinusConstantColor,
  ConstantAlpha,
  OneMinusConstantAlpha,
  SourceAlphaSaturate,
  SecondColor,
  OneMinusSecondColor,
  SecondAlpha,
  OneMinusSecondAlpha
};
enum class BlendOp : uint8_t { Add, Subtract, ReverseSubtract, Min, Max };
enum class LogicOp : uint8_t {
  Clear,
  And,
  AndReverse,
  Copy,
  AndInverted,
  NoOp,
  Xor,
  Or,
  Nor,
  Equivalent,
  Invert,
  OrReverse,
  CopyInverted,
  OrInverted,
  Nand,
  Set
};

struct VertexAttribute {
  uint32_t format = 0;  // 0 if the location has no attribute
  uint16_t binding = 0;
  uint16_t offset = 0;
};

// An attribute that leaves its buffer reads as zeros, and 1 for an alpha that its format lacks.
struct VertexBinding {
  MemoryRange buffer;
  uint32_t stride = 0;
  bool perInstance = false;
};

struct VertexInput {
  std::array<VertexAttribute, kMaxVertexAttributes> attributes{};  // by location
  std::array<VertexBinding, kMaxVertexBindings> bindings{};
};

struct Viewport {
  float x = 0, y = 0, width = 0, height = 0;
  float minDepth = 0, maxDepth = 1;
};

struct Rect {
  int32_t x = 0, y = 0;
  uint32_t width = 0, height = 0;
};

struct DepthBias {
  bool enable = false;
  float constantFactor = 0, clamp = 0, slopeFactor = 0;
};

struct Rasterisation {
  bool discard = false;
  bool depthClamp = false;  // in place of clipping to the near and far planes
  PolygonMode polygonMode = PolygonMode::Fill;
  CullMode cullMode = CullMode::None;
  FrontFace frontFace = FrontFace::CounterClockwise;
  DepthBias depthBias;
  float lineWidth = 1;
};

struct Multisample {
  uint32_t samples = 1;  // 1 or 4, as the attachments have
  uint32_t sampleMask = ~0u;
  float minSampleShading = 0;  // 0 if sample shading is not enabled
  bool alphaToCoverage = false;
  bool alphaToOne = false;
};

struct StencilFace {
  StencilOp fail = StencilOp::Keep, pass = StencilOp::Keep, depthFail = StencilOp::Keep;
  CompareOp compare = CompareOp::Always;
  uint8_t compareMask = 255, writeMask = 255, reference = 0;
};

struct DepthStencil {
  bool depthTest = false;
  bool depthWrite = false;
  CompareOp depthCompare = CompareOp::Less;
  bool boundsTest = false;
  float minBound = 0, maxBound = 1;
  bool stencilTest = false;
  StencilFace front, back;
};

struct BlendEquation {
  BlendFactor source = BlendFactor::One, target = BlendFactor::Zero;
  BlendOp op = BlendOp::Add;

  bool operator==(const BlendEquation&) const = default;
};

struct AttachmentBlend {
  bool enable = false;
  BlendEquation color, alpha;
  uint8_t writeMask = 15;  // red is the lowest bit
};

struct Blend {
  std::array<AttachmentBlend, kMaxColorAttachments> attachments{};
  std::array<float, 4> constants{};
  bool logicOpEnable = false;
  LogicOp logicOp = LogicOp::Copy;
};

struct State {
  VertexInput vertexInput;
  Topology topology = Topology::Triangles;
  bool primitiveRestart = false;
  Viewport viewport;
  Rect scissor;
  Rasterisation rasterisation;
  Multisample multisample;
  DepthStencil depthStencil;
  Blend blend;
};

// --- Attachments.

// Sample s of a texel is at `address + layer * layerPitch + s * samplePitch + y * rowPitch + x * its size`.
// Depth and stencil are attachments of their own, each in a format that has only that aspect.
struct Attachment {
  uint64_t address = 0;  // 0 if there is none
  uint32_t format = 0;
  uint32_t samples = 1;
  uint64_t rowPitch = 0, samplePitch = 0, layerPitch = 0;
};

struct Targets {
  std::array<Attachment, kMaxColorAttachments> colors{};
  Attachment depth, stencil;
  Rect area;              // lies within every attachment; nothing outside it is touched
  uint32_t layers = 1;    // that every attachment has, unless there are views
  uint32_t viewMask = 0;  // view i goes to layer i
};

// --- Commands.

// A pass has added to these by the time that it has been flushed.
struct Counters {
  uint64_t passedSamples = 0;
  uint64_t inputVertices = 0, inputPrimitives = 0, vertexInvocations = 0;
  uint64_t clippingInvocations = 0, clippingPrimitives = 0, fragmentInvocations = 0;
};

struct Draw {
  const CompiledShader* vertexShader = nullptr;
  const CompiledShader* fragmentShader = nullptr;  // may be null
  std::span<const uint32_t> rootWords;             // of both

  uint32_t count = 0;  // of vertices, or of indices
  uint32_t first = 0;  // vertex, or index
  uint32_t instances = 1;
  uint32_t firstInstance = 0;
  uint32_t drawIndex = 0;

  uint32_t indexSize = 0;  // 1, 2 or 4 bytes; 0 for a draw with no indices
  MemoryRange indices;     // an index outside this reads as 0
  int32_t vertexOffset = 0;

  Counters* counters = nullptr;  // may be null
};

struct Clear {
  enum class Aspect : uint8_t { Color, Depth, Stencil };

  Aspect aspect = Aspect::Color;
  uint32_t colorAttachment = 0;
  std::array<uint32_t, 4> value{};  // the bits of floats, or integers for an integer format
  Rect rect;
  uint32_t firstLayer = 0, layers = 1;  // a pass with views clears those instead
};

// Draws and clears into one set of attachments, for one thread. They take effect in order, at any time up to
// the next `flush`. Until then, their shaders and all memory that they read must stay as they are; the
// arguments themselves are copied. A pass that is destroyed drops what has not been flushed.
class Pass {
 public:
  virtual ~Pass() = default;

  virtual Status draw(const State& state, const Draw& draw) = 0;
  virtual Status clear(const Clear& clear) = 0;
  virtual Status flush() = 0;
};

}  // namespace rl::draw

namespace rl {

// Thread-safe.
class Drawing {
 public:
  virtual ~Drawing() = default;

  virtual Result<std::unique_ptr<draw::Pass>> beginPass(const draw::Targets& targets) = 0;
};

}  // namespace rl
