#include "raster/assembly.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace rl::raster {
namespace {

using enum draw::Topology;

bool isList(draw::Topology topology) {
  return topology == Points || topology == Lines || topology == Triangles;
}

template <class Index>
void widen(uint64_t address, uint32_t count, uint32_t* indices) {
  for (uint32_t i = 0; i < count; ++i) {
    Index index;
    std::memcpy(&index, reinterpret_cast<const void*>(address + i * sizeof index), sizeof index);
    indices[i] = index;
  }
}

}  // namespace

IndexStream::IndexStream(const draw::State& state, const draw::Draw& draw)
    : topology_(state.topology),
      restarts_(state.primitiveRestart && draw.indexSize != 0),
      size_(draw.count),
      first_(draw.first),
      indexSize_(draw.indexSize),
      vertexOffset_(draw.indexSize != 0 ? draw.vertexOffset : 0),
      indices_(draw.indices) {}

uint32_t IndexStream::verticesPerPrimitive() const {
  return topology_ == Points ? 1 : topology_ <= LineStrip ? 2 : 3;
}

uint32_t IndexStream::primitivesIn(uint32_t vertices) const {
  uint32_t each = verticesPerPrimitive();
  return isList(topology_) ? vertices / each : vertices - std::min(vertices, each - 1);
}

void IndexStream::read(uint32_t position, uint32_t count, uint32_t* indices) const {
  if (indexSize_ == 0) return std::iota(indices, indices + count, first_ + position);
  uint64_t begin = uint64_t{first_} + position, stored = indices_.size / indexSize_;
  uint32_t present = std::min<uint64_t>(count, stored - std::min(stored, begin));
  auto* widenAll = indexSize_ == 4 ? widen<uint32_t> : indexSize_ == 2 ? widen<uint16_t> : widen<uint8_t>;
  widenAll(indices_.address + begin * indexSize_, present, indices);
  std::fill(indices + present, indices + count, 0);
}

Stretch IndexStream::after(const Stretch& stretch) const {
  Stretch next{stretch.end, stretch.end + std::min(size_ - stretch.end, kStretchLength), stretch.restart};
  uint32_t beforeRestart = stretch.primitives - primitivesIn(stretch.begin - stretch.restart);
  if (restarts_) {
    std::array<uint32_t, kStretchLength> indices;
    read(stretch.begin, stretch.end - stretch.begin, indices.data());
    for (uint32_t position = stretch.begin; position < stretch.end; ++position) {
      if (!isRestart(indices[position - stretch.begin])) continue;
      beforeRestart += primitivesIn(position - next.restart);
      next.restart = position + 1;
    }
  }
  next.primitives = beforeRestart + primitivesIn(next.begin - next.restart);
  return next;
}

void Assembler::assemble(const IndexStream& stream, const Stretch& stretch) {
  uint32_t before = stretch.begin - stretch.restart, each = stream.verticesPerPrimitive();
  uint32_t carried = isList(stream.topology_) ? before % each : std::min(before, each - 1);
  std::span places(places_.data(), carried + stretch.end - stretch.begin);
  stream.read(stretch.begin - carried, places.size(), places.data());
  if (stream.topology_ == TriangleFan && carried != 0) stream.read(stretch.restart, 1, places.data());
  placeVertices(stream, places);

  primitiveCount_ = 0;
  inputVertices_ = stretch.end - stretch.begin;
  bool startsOdd = (before - carried) & 1;
  for (auto begin = places.begin();;) {
    auto end = stream.restarts_ ? std::find(begin, places.end(), kRestart) : places.end();
    connect(stream.topology_, {begin, end}, startsOdd);
    if (end == places.end()) return;
    begin = end + 1;
    startsOdd = false;
    --inputVertices_;  // a restart is none
  }
}

// Replaces each index with its vertex's place.
void Assembler::placeVertices(const IndexStream& stream, std::span<uint32_t> indices) {
  if (stream.indexSize_ == 0) {
    vertexCount_ = indices.size();
    std::ranges::copy(indices, vertexIndices_.begin());
    return std::iota(indices.begin(), indices.end(), 0);
  }
  if (placeByMarks(stream, indices)) return;
  const IndexStream local = stream;
  uint32_t count = 0;
  for (uint32_t& index : indices) {
    if (local.isRestart(index)) {
      index = kRestart;
      continue;
    }
    uint32_t vertex = index + local.vertexOffset_;
    // An entry that an earlier stretch left is harmless, since it is checked against the list.
    uint16_t& recent = recent_[vertex * 0x9e3779b1 >> (32 - kCacheBits)];
    bool isKnown = (recent < count) & (vertexIndices_[recent] == vertex);
    vertexIndices_[count] = vertex;
    index = recent = __builtin_unpredictable(isKnown) ? recent : count;
    count += !isKnown;
  }
  vertexCount_ = count;
}

// In most meshes, neighbouring indices lie close together. No step of this then waits for the one before.
bool Assembler::placeByMarks(const IndexStream& stream, std::span<uint32_t> indices) {
  uint32_t least = UINT32_MAX, most = 0;
  for (uint32_t index : indices) {
    least = std::min(least, index);
    most = std::max(most, index);
  }
  if (most - least >= 2 * indices.size() || stream.isRestart(most)) return false;
  static_assert(2 * (kCarried + kStretchLength) <= 1 << kCacheBits);
  std::span marks(recent_.data(), most - least + 1);
  std::ranges::fill(marks, 0);
  for (uint32_t index : indices) marks[index - least] = 1;
  uint32_t count = 0, vertex = least + stream.vertexOffset_;
  // Each mark becomes the place of its vertex.
  for (uint16_t& mark : marks) {
    vertexIndices_[count] = vertex++;
    count += std::exchange(mark, count);
  }
  for (uint32_t& index : indices) index = marks[index - least];
  vertexCount_ = count;
  return true;
}

void Assembler::connect(draw::Topology topology, std::span<const uint32_t> places, bool startsOdd) {
  AssembledPrimitive* next = primitives_.data() + primitiveCount_;
  auto add = [&](size_t a, size_t b, size_t c) { *next++ = {places[a], places[b], places[c]}; };
  size_t size = places.size();
  switch (topology) {
    case Points:
      for (size_t i = 0; i < size; ++i) add(i, i, i);
      break;
    case Lines:
    case LineStrip:
      for (size_t i = 0; i + 1 < size; i += topology == Lines ? 2 : 1) add(i, i + 1, i);
      break;
    case Triangles:
      for (size_t i = 0; i + 2 < size; i += 3) add(i, i + 1, i + 2);
      break;
    case TriangleStrip:
      for (size_t i = 0, odd = startsOdd; i + 2 < size; ++i, odd ^= 1) add(i, i + 1 + odd, i + 2 - odd);
      break;
    case TriangleFan:
      for (size_t i = 1; i + 1 < size; ++i) add(i, i + 1, 0);
      break;
  }
  primitiveCount_ = next - primitives_.data();
}

}  // namespace rl::raster
