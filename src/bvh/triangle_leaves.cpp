#include "bvh/leaves.h"
#include "bvh/pairs.h"
#include "bvh/structure.h"

namespace rl::bvh {
namespace {

using abi::kPairsPerLeaf;

constexpr uint32_t kRunLength = 256;

class TriangleLeaves final : public Leaves {
 public:
  TriangleLeaves(const BuildInput& input, std::byte* body) : input_(input), numbering_(input), body_(body) {}

  size_t gather(uint32_t first, uint32_t count, Item* items) const override {
    Item* next = items;
    numbering_.forEachRun(first, count, kRunLength,
                          [&](uint32_t number, Numbering::Primitive start, uint32_t length) {
                            Triangle run[kRunLength];
                            const Triangles triangles = trianglesOf(start.geometry);
                            for (uint32_t i = 0; i < length; ++i)
                              run[i] = triangleAt(triangles, start.index + i, input_.flags);
                            pairUp(run, length, number, [&](const Item& item) { *next++ = item; });
                          });
    return next - items;
  }

  abi::Child place(std::span<const Item> items, uint32_t, uint64_t offset) const override {
    abi::Child child = abi::childAt(abi::kChildTriangles, offset);
    auto& leaf = partAt<abi::TriangleLeaf>(body_, child);
    std::ranges::fill(leaf.primitives, abi::kNoPrimitive);
    std::ranges::fill(leaf.geometries, 0);
    for (uint32_t pair = 0; pair < items.size(); ++pair) {
      auto [geometry, index] = numbering_.find(numberOf(items[pair]));
      auto [first, second] = pairOf(items[pair], index);
      leaf.geometries[pair] = leaf.geometries[pair + kPairsPerLeaf] = geometryWord(input_, geometry);
      leaf.primitives[pair] = first;
      leaf.primitives[pair + kPairsPerLeaf] = second;
    }
    return child;
  }

  Box refit(abi::Child child) const override {
    auto& leaf = partAt<abi::TriangleLeaf>(body_, child);
    Box bounds;
    Float4 corners[4][kPairsPerLeaf];  // [a, c, b, d][pair], the order in which a leaf holds them
    for (uint32_t pair = 0; pair < kPairsPerLeaf; ++pair) {
      PairCorners read = readPair(leaf, pair);
      corners[0][pair] = read.a;
      corners[1][pair] = read.c;
      corners[2][pair] = read.b;
      corners[3][pair] = read.d;
      bounds.add(read.bounds());
    }
    for (uint32_t axis = 0; axis < 3; ++axis)
      for (uint32_t i = 0; i < 4; ++i) {
        Float4 row{corners[i][0][axis], corners[i][1][axis], corners[i][2][axis], corners[i][3][axis]};
        std::memcpy(&leaf.corners[axis][i / 2][i % 2 * kPairsPerLeaf], &row, sizeof row);
      }
    return withMargin(bounds);
  }

 private:
  const Triangles& trianglesOf(uint32_t geometry) const {
    return std::get<Triangles>(input_.geometries[geometry].data);
  }

  PairCorners readPair(const abi::TriangleLeaf& leaf, uint32_t pair) const {
    if (leaf.primitives[pair] == abi::kNoPrimitive) return {};
    return cornersOf(trianglesOf(leaf.geometries[pair] & abi::kGeometryIndexMask),
                     {leaf.primitives[pair], leaf.primitives[pair + kPairsPerLeaf]});
  }

  const BuildInput& input_;
  Numbering numbering_;
  std::byte* body_;
};

}  // namespace

std::unique_ptr<Leaves> triangleLeaves(const BuildInput& input, std::byte* body) {
  return std::make_unique<TriangleLeaves>(input, body);
}

}  // namespace rl::bvh
