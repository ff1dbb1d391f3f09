// What the rasteriser and the code of vertex and fragment shaders tell each other.
//
// The rasteriser fills a block of invocations, has it run, and reads the block's outputs. Each input and
// output is a row of 32-bit words, one for each invocation. Narrower types are widened, and 64-bit ones take
// two rows. A variable's component has the number 4 * location + component.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace rl::abi {

constexpr uint32_t kBlockInvocations = 256;
constexpr uint32_t kLocations = 32;  // of vertex attributes, and of what passes between the stages
constexpr uint32_t kComponents = 4 * kLocations;
constexpr uint32_t kMaxDistances = 8;  // to clip planes, and as many to cull planes
constexpr uint32_t kColorAttachments = 8;

// The spare words spread rows over the cache's sets. Words past a block's count may be overwritten.
struct alignas(64) Row {
  uint32_t words[kBlockInvocations + 16];
};

// --- Vertex shaders.

// The variables' components come first.
enum VertexOutput : uint32_t {
  kPositionOutput = kComponents,  // x, y, z and w
  kPointSizeOutput = kPositionOutput + 4,
  kLayerOutput,
  kViewportOutput,
  kClipOutput,
  kCullOutput = kClipOutput + kMaxDistances,
  kVertexOutputs = kCullOutput + kMaxDistances,
};

struct VertexBlock {
  uint32_t count;
  uint32_t baseVertex, baseInstance, drawIndex, viewIndex;
  Row vertexIndex, instanceIndex;
  Row inputs[kComponents];  // converted from the attribute's format
  Row outputs[kVertexOutputs];
};

// --- Fragment shaders.

// The standard positions of four samples within their pixel.
constexpr float kSampleX[] = {0.375f, 0.875f, 0.125f, 0.625f};
constexpr float kSampleY[] = {0.125f, 0.375f, 0.625f, 0.875f};

// A linear function of the distance in pixels from a primitive's origin.
struct Plane {
  float atOrigin, perX, perY;
};

// An input is v0 + b1 * (v1 - v0) + b2 * (v2 - v0), so a clipped triangle can keep its first vertices, a line
// has b2 = 0, and a point repeats one vertex. The origin is a pixel's corner near the primitive.
struct Primitive {
  // Word i of each is the vertex shader's output that the fragment shader lists as StageUse::inputs[i].
  // kReadAhead applies.
  const uint32_t* vertices[3];
  const uint32_t* provoking;  // for flat inputs
  int32_t originX, originY;
  Plane inverseW;
  Plane perspective[2];    // b1 / w and b2 / w
  Plane linear[2];         // b1 and b2 without perspective, or a point's PointCoord
  Plane depth;             // with its bias
  uint32_t isFrontFacing;  // 0 or 1
  uint32_t index;          // PrimitiveId
  uint32_t layer;          // of the framebuffer, which with multiview is the view
  uint32_t viewport;
};

constexpr uint32_t kBatchLanes = 8;

// A coverage has bit 8 * s + i if lane i covers sample s. These are the bits of lane 0.
constexpr uint32_t kEverySample = 0x01010101;

// Any two quads of one primitive. Lane i is the pixel (x[i / 4] + (i & 1), y[i / 4] + (i >> 1 & 1)). A quad
// without a partner fills both places, and has no coverage in the second.
struct FragmentBatch {
  const Primitive* primitive;
  int32_t x[2], y[2];
  uint32_t coverage;  // a lane with no sample is a helper; early tests may leave either quad with none
  uint32_t sample;    // if FragmentBlock::isPerSample, the only one that `coverage` has; otherwise 0
};

// The colours' components come first.
enum FragmentOutput : uint32_t {
  kSecondColorOutput = 4 * kColorAttachments,  // location 0, index 1
  kDepthOutput = kSecondColorOutput + 4,
  kSampleMaskOutput,  // the samples that may stay: none if the fragment is discarded
  kFragmentOutputs,
};

// Lane i of batch b has word 8 * b + i of each row. What a helper leaves there means nothing.
struct FragmentBlock {
  uint32_t count;        // of batches
  uint32_t samples;      // 1 or 4
  uint32_t isPerSample;  // 0 or 1, and 0 with one sample; inputs are then taken at the batch's sample
  uint32_t viewIndex;
  float offsets[4][2];  // the runner's own: where in its pixel a batch is shaded, by its sample
  FragmentBatch batches[kBlockInvocations / kBatchLanes];
  Row outputs[kFragmentOutputs];
};

}  // namespace rl::abi
