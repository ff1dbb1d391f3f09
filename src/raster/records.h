// The plain data that passes between the rasteriser's steps, and between its portable code and its kernels.
#pragma once

#include "abi/graphics.h"
#include "abi/multisample.h"
#include "device/drawing.h"

namespace rl::raster {

// In pixels, without the right and bottom edges.
struct Box {
  int32_t left, top, right, bottom;
};

constexpr int32_t kTileWidth = 128, kTileHeight = 32;
constexpr int32_t kSubPixels = 1 << draw::kSubPixelBits;

// Primitives may reach this many pixels past the largest attachment before they are clipped.
constexpr int32_t kGuardBand = 4096;

// An edge function changes by less than this within a tile, so 32 bits hold it.
constexpr int32_t kEdgeLimit = 1 << 30;
static_assert((draw::kMaxSide + 2.0 * kGuardBand + draw::kMaxPointSize + draw::kMaxLineWidth) * kSubPixels *
                  (kTileWidth + kTileHeight + 4) <
              kEdgeLimit);

// --- Vertices.

struct AttributeSource {
  const uint8_t* first;
  uint64_t count;  // of the elements that lie within the buffer
  uint32_t stride;
  uint32_t format;
  uint32_t location;
  bool perInstance;
};

// A vertex's code has a bit for each plane that it lies outside.
enum ClipPlane : uint32_t {
  kLeft,
  kRight,
  kTop,
  kBottom,
  kNear,
  kFar,
  kEye,
  kFirstClipDistance,
  kClipPlanes = kFirstClipDistance + abi::kMaxDistances,
  kFirstCullDistance = kClipPlanes,
  kNotFinite = kFirstCullDistance + abi::kMaxDistances,
};

struct ViewVolume {
  float low[2], high[2];      // of x / w and y / w
  float scale[3], offset[3];  // the viewport's, with x and y in sub-pixels
  uint32_t planes;            // a bit for each that is in use
};

// A vertex on the screen.
struct Corner {
  int32_t x, y;  // in sub-pixels
  float depth, inverseW;
};

// --- Primitives.

// A triangle, or the parallelogram that its two sides at the first corner span.
struct Shape {
  static constexpr uint32_t kWhole = UINT32_MAX;

  uint32_t corners[3];
  uint32_t source;  // the assembled primitive that it shows
  uint32_t piece;   // how its corners derive from that one's vertices, unless it is the whole triangle
};

struct DepthOffset {
  draw::DepthBias bias;
  float resolution;  // 0 for a float format, where it depends on the depth
};

struct SetupState {
  Box scissor;
  uint32_t samples;
  bool makesParallelograms;
  bool keepsFront, keepsBack, frontIsClockwise;
  DepthOffset depthOffset;
};

struct alignas(16) Primitive : abi::Primitive {
  // Clockwise, in sub-pixels. A triangle repeats its first corner.
  int32_t outlineX[4], outlineY[4];
  Box bounds;
};

// --- Fragments. For the bits of a coverage, see abi::kEverySample.

// Two by two pixels, whose lanes are the first four.
struct Quad {
  const abi::Primitive* primitive;
  uint16_t x, y;
  uint32_t coverage;
};

struct CoverageState {
  uint32_t samples;
  uint32_t allowed;  // the coverage that the sample mask leaves
  bool hasFourEdges;
};

// Batches on their way to the attachments.
struct Fragments {
  const abi::FragmentBatch* batches;
  uint32_t* live;  // the coverage that each has left
  uint32_t count;
  bool isRagged;  // a quad may reach past the area, so only live samples may be touched
};

struct DepthStencilTests {
  draw::Attachment depth, stencil;
  draw::DepthStencil state;  // with nothing enabled that lacks its attachment
  float minDepth, maxDepth;
  uint32_t samples;
};

struct ColorTarget {
  enum class Mode : uint8_t { Replace, Blend, Logic };

  draw::Attachment attachment;
  uint32_t firstRow;  // of the shader's outputs
  Mode mode;
  draw::LogicOp logicOp;
  draw::BlendEquation color, alpha;
  float constants[4];
  uint32_t writtenBits[4];  // of each word of a texel
  bool writesAll;
};

}  // namespace rl::raster
