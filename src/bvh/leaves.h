// What differs between structures of triangles, boxes and instances.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "abi/bvh.h"
#include "bvh/input.h"
#include "bvh/item.h"
#include "support/worker_pool.h"

namespace rl::bvh {

// Reads one build's input and writes one structure's leaves. Threads may share it, each with its own items
// and leaves.
class Leaves {
 public:
  virtual ~Leaves() = default;

  // Makes items of the active primitives among `count` from `first` on, and returns their number.
  virtual size_t gather(uint32_t first, uint32_t count, Item* items) const = 0;

  // Makes a leaf that names the items' primitives. `position` is that of the first item in the order of
  // leaves, and `offset` is the leaf's block, if it takes one.
  virtual abi::Child place(std::span<const Item> items, uint32_t position, uint64_t offset) const = 0;

  // Brings a leaf up to date with the input, and returns its bounds with their margin.
  virtual Box refit(abi::Child leaf) const = 0;
};

std::unique_ptr<Leaves> triangleLeaves(const BuildInput& input, std::byte* body);
std::unique_ptr<Leaves> boxLeaves(const BuildInput& input, std::byte* body);

// Writes all instance records at once. `bounds` has room for each instance, and must outlive the result.
std::unique_ptr<Leaves> instanceLeaves(const BuildInput& input, std::byte* body, Box* bounds,
                                       WorkerPool& pool);

// Numbers primitives through all geometries.
class Numbering {
 public:
  struct Primitive {
    uint32_t geometry, index;
  };

  explicit Numbering(const BuildInput& input) {
    starts_.reserve(input.geometries.size() + 1);
    starts_.push_back(0);
    for (const Geometry& geometry : input.geometries) starts_.push_back(starts_.back() + geometry.count);
  }

  Primitive find(uint32_t number) const {
    uint32_t geometry = std::ranges::upper_bound(starts_, number) - starts_.begin() - 1;
    return {geometry, number - starts_[geometry]};
  }

  // Calls `visit(number, primitive, length)` for runs of at most `maxLength` that each lie in one geometry.
  template <class Visit>
  void forEachRun(uint32_t first, uint32_t count, uint32_t maxLength, const Visit& visit) const {
    for (uint32_t number = first, end = first + count; number < end;) {
      Primitive primitive = find(number);
      uint32_t length = std::min({end - number, starts_[primitive.geometry + 1] - number, maxLength});
      visit(number, primitive, length);
      number += length;
    }
  }

 private:
  std::vector<uint32_t> starts_;
};

inline uint32_t geometryWord(const BuildInput& input, uint32_t geometry) {
  const Geometry& source = input.geometries[geometry];
  uint32_t flags = source.flags & (kGeometryOpaque | kGeometryNoDuplicateAnyHit);
  return geometry | (flags | source.micromap.has_value() * kGeometryHasMicromap) << abi::kGeometryFlagsShift;
}

}  // namespace rl::bvh
