// Triangles that share an edge travel as a pair, which halves the builder's work and saves a third of the
// corners.
#include <array>
#include <optional>

#include "bvh/leaves.h"
#include "bvh/structure.h"
#include "bvh/vertices.h"

namespace rl::bvh {
namespace {

using abi::kPairsPerLeaf;

// An item's name is its first triangle's number, with the distance to the partner (0 for none) above. Its tag
// is the rotations of the two, in two bits each.
constexpr uint32_t kPartnerShift = 29;
constexpr uint32_t kMaxPartnerDistance = 7;
constexpr uint32_t kRunLength = 256;

struct Triangle {
  std::array<Float4, 3> corners;
  std::array<Int4, 3> identities;  // equal for corners that can be stored once

  bool isActive() const {
    return !std::isnan(corners[0].x) && !std::isnan(corners[1].x) && !std::isnan(corners[2].x);
  }
};

constexpr uint32_t nextCorner(uint32_t corner) { return 0b00'10'01 >> 2 * corner & 3; }
constexpr uint32_t previousCorner(uint32_t corner) { return 0b01'00'10 >> 2 * corner & 3; }

// The rotations that make the two abc and cda, as a tag.
std::optional<uint32_t> sharedEdge(const Triangle& first, const Triangle& second) {
  auto same = [&](uint32_t i, uint32_t j) {
    return __builtin_reduce_and(first.identities[i] == second.identities[j]) != 0;
  };
  for (uint32_t a = 0; a < 3; ++a)
    for (uint32_t c = 0; c < 3; ++c)
      if (same(a, previousCorner(c)) && same(previousCorner(a), c)) return a | c << 2;
  return std::nullopt;
}

class TriangleLeaves final : public Leaves {
 public:
  TriangleLeaves(const BuildInput& input, std::byte* body) : input_(input), numbering_(input), body_(body) {}

  size_t gather(uint32_t first, uint32_t count, Item* items) const override {
    Item* next = items;
    numbering_.forEachRun(first, count, kRunLength,
                          [&](uint32_t number, Numbering::Primitive start, uint32_t length) {
                            std::array<Triangle, kRunLength> run;
                            const Triangles triangles = trianglesOf(start.geometry);
                            for (uint32_t i = 0; i < length; ++i) run[i] = read(triangles, start.index + i);
                            next = pairUp(std::span(run).first(length), number, next);
                          });
    return next - items;
  }

  abi::Child place(std::span<const Item> items, uint32_t, uint64_t offset) const override {
    abi::Child child = abi::childAt(abi::kChildTriangles, offset);
    auto& leaf = partAt<abi::TriangleLeaf>(body_, child);
    std::ranges::fill(leaf.primitives, abi::kNoPrimitive);
    std::ranges::fill(leaf.geometries, 0);
    for (uint32_t pair = 0; pair < items.size(); ++pair) {
      uint32_t name = items[pair].name(), tag = items[pair].tag(), distance = name >> kPartnerShift;
      auto [geometry, index] = numbering_.find(name & ((1 << kPartnerShift) - 1));
      leaf.geometries[pair] = leaf.geometries[pair + kPairsPerLeaf] = geometryWord(input_, geometry);
      leaf.primitives[pair] = index | (tag & 3) << abi::kRotationShift;
      if (distance)
        leaf.primitives[pair + kPairsPerLeaf] = (index + distance) | (tag >> 2) << abi::kRotationShift;
    }
    return child;
  }

  Box refit(abi::Child child) const override {
    auto& leaf = partAt<abi::TriangleLeaf>(body_, child);
    Box bounds;
    Float4 corners[4][kPairsPerLeaf];  // [a, c, b, d][pair], the order in which a leaf holds them
    for (uint32_t pair = 0; pair < kPairsPerLeaf; ++pair) {
      auto [a, b, c, d] = readPair(leaf, pair);
      corners[0][pair] = a, corners[1][pair] = c, corners[2][pair] = b, corners[3][pair] = d;
      for (Float4 corner : {a, b, c, d}) bounds.add(corner);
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

  // An update may part corners that merely coincide, but may not change indices.
  Triangle read(const Triangles& triangles, uint32_t primitive) const {
    Triangle triangle;
    for (uint32_t corner = 0; corner < 3; ++corner) {
      uint32_t index = vertexIndex(triangles, primitive, corner);
      triangle.corners[corner] = vertexAt(triangles, index);
      triangle.identities[corner] =
          input_.flags & kBuildAllowUpdate ? Int4(index) : std::bit_cast<Int4>(triangle.corners[corner]);
    }
    return triangle;
  }

  static Item* pairUp(std::span<const Triangle> run, uint32_t firstNumber, Item* items) {
    std::array<bool, kRunLength> taken;
    for (uint32_t i = 0; i < run.size(); ++i) taken[i] = !run[i].isActive();
    for (uint32_t i = 0; i < run.size(); ++i) {
      if (taken[i]) continue;
      Box bounds;
      for (Float4 corner : run[i].corners) bounds.add(corner);
      uint32_t name = firstNumber + i, tag = 0;
      for (uint32_t j = i + 1; j < run.size() && j <= i + kMaxPartnerDistance; ++j) {
        std::optional<uint32_t> rotations = taken[j] ? std::nullopt : sharedEdge(run[i], run[j]);
        if (!rotations) continue;
        taken[j] = true;
        tag = *rotations;
        name |= (j - i) << kPartnerShift;
        bounds.add(run[j].corners[nextCorner(tag >> 2)]);
        break;
      }
      *items++ = Item(bounds, name, tag);
    }
    return items;
  }

  std::array<Float4, 4> readPair(const abi::TriangleLeaf& leaf, uint32_t pair) const {
    uint32_t first = leaf.primitives[pair], second = leaf.primitives[pair + kPairsPerLeaf];
    if (first == abi::kNoPrimitive) return {NAN, NAN, NAN, NAN};
    const Triangles& triangles = trianglesOf(leaf.geometries[pair] & abi::kGeometryIndexMask);
    auto corner = [&](uint32_t word, uint32_t original) {
      return vertexAt(triangles, vertexIndex(triangles, word & abi::kPrimitiveIndexMask, original));
    };
    uint32_t rotation = first >> abi::kRotationShift;
    Float4 a = corner(first, rotation);
    return {a, corner(first, nextCorner(rotation)), corner(first, previousCorner(rotation)),
            second == abi::kNoPrimitive ? a : corner(second, nextCorner(second >> abi::kRotationShift))};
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
