// Cuts a draw's indices into stretches, and turns each into distinct vertices and the primitives they form.
#pragma once

#include "device/drawing.h"

namespace rl::raster {

// The most positions in a stretch. It is a whole number of lines and of triangles.
constexpr uint32_t kStretchLength = 3072;

// The positions from `begin` to `end` of a draw, with what an assembler would know on reaching them.
struct Stretch {
  uint32_t begin = 0, end = 0;
  uint32_t restart = 0;     // the position at which the current strip, fan or list began
  uint32_t primitives = 0;  // before it
};

// The sequence of a draw's vertices.
class IndexStream {
 public:
  IndexStream(const draw::State& state, const draw::Draw& draw);

  uint32_t size() const { return size_; }
  uint32_t verticesPerPrimitive() const;
  // Of a strip, fan or list of this length.
  uint32_t primitivesIn(uint32_t vertices) const;

  // The first stretch follows an empty one.
  Stretch after(const Stretch& stretch) const;

 private:
  friend class Assembler;

  // Gives the indices as they are stored.
  void read(uint32_t position, uint32_t count, uint32_t* indices) const;
  bool isRestart(uint32_t index) const { return restarts_ && index == ~0u >> (32 - 8 * indexSize_); }

  draw::Topology topology_;
  bool restarts_;
  uint32_t size_, first_, indexSize_, vertexOffset_;
  MemoryRange indices_;
};

// Its vertices are places in a list, the provoking one first. A line or a point repeats that one.
struct AssembledPrimitive {
  uint32_t vertices[3];
};

class Assembler {
 public:
  // A primitive belongs to the stretch that has its last vertex.
  void assemble(const IndexStream& stream, const Stretch& stretch);

  std::span<const uint32_t> vertexIndices() const { return {vertexIndices_.data(), vertexCount_}; }
  std::span<const AssembledPrimitive> primitives() const { return {primitives_.data(), primitiveCount_}; }
  uint32_t inputVertices() const { return inputVertices_; }

 private:
  static constexpr uint32_t kRestart = UINT32_MAX;
  static constexpr uint32_t kCarried = 2;  // vertices from before the stretch
  static constexpr uint32_t kCacheBits = 13;

  void placeVertices(const IndexStream& stream, std::span<uint32_t> indices);
  bool placeByMarks(const IndexStream& stream, std::span<uint32_t> indices);
  void connect(draw::Topology topology, std::span<const uint32_t> places, bool startsOdd);

  std::array<uint32_t, kCarried + kStretchLength> places_;
  std::array<uint32_t, kCarried + kStretchLength> vertexIndices_{};
  std::array<AssembledPrimitive, kStretchLength> primitives_;
  std::array<uint16_t, 1 << kCacheBits> recent_{};  // places, by their indices or the hashes of those
  uint32_t vertexCount_ = 0, primitiveCount_ = 0, inputVertices_ = 0;
};

}  // namespace rl::raster
