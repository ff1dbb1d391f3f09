// The rasteriser's inner loops. They are compiled for each instruction set, and all builds compute the same.
#pragma once

#include "raster/records.h"

namespace rl::raster {

// Those that take vertices work on eight at once, so their outputs need room for a multiple of that.
struct Kernels {
  void (*fetch)(const AttributeSource& source, abi::VertexBlock& block);
  void (*project)(const ViewVolume& volume, const abi::VertexBlock& block, Corner* corners, uint32_t* codes);
  // Gives each vertex a record of these output rows, padded to a multiple of four words.
  void (*interleave)(const abi::VertexBlock& block, const uint32_t* rows, uint32_t rowCount,
                     uint32_t* records);

  // Makes a primitive of each shape that is not culled, notes which that was, and returns their number.
  // Their planes weigh the shapes' corners, and their vertices, index and layer are left to the caller.
  uint32_t (*setUp)(const SetupState& state, const Corner* corners, const Shape* shapes, uint32_t count,
                    Primitive* primitives, uint32_t* shapeNumbers);

  // Appends an even number of quads, and returns their end. The box lies within one tile. Two more quads than
  // it has may be overwritten.
  Quad* (*cover)(const CoverageState& state, const Primitive& primitive, const Box& box, Quad* quads);
  // Makes `count` batches, and copies their coverages to `live`.
  void (*pair)(const Quad* quads, uint32_t count, abi::FragmentBatch* batches, uint32_t* live);
  // `depths` is null if they are the primitives' own.
  void (*test)(const DepthStencilTests& tests, const Fragments& fragments, const abi::Row* depths);
  void (*applySampleMask)(const abi::Row& masks, uint32_t samples, const Fragments& fragments);
  void (*applyAlpha)(const abi::Row& alphas, uint32_t samples, const Fragments& fragments);
  void (*merge)(const ColorTarget& target, const Fragments& fragments, const abi::Row* outputs);
};

// The builds of wide/kernels.cpp. Only x86-64 has the second.
inline namespace baseline {
extern const Kernels kKernels;
}
inline namespace avx2 {
extern const Kernels kKernels;
}

}  // namespace rl::raster
