// Every legal layout of the input gives the same structure as the plainest one.
#include <gtest/gtest.h>

#include "bvh/structure.h"
#include "bvh/tracer.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using bvh::ComponentType;

class Layouts : public testing::Test {
 protected:
  void expectSame(const bvh::BuildInput& actual, const bvh::BuildInput& expected) {
    EXPECT_TRUE(areIdentical(buildStructure(actual, pool_), buildStructure(expected, pool_)));
  }

  void expectSame(const bvh::Triangles& triangles, const Part& plain) {
    expectSame({.geometries = {{triangles, uint32_t(plain.indices.size() / 3), plain.flags}}},
               inputOf(Mesh{plain}));
  }

  // Each stored number comes with the value that it stands for.
  template <class T>
  void expectDecoded(ComponentType type, std::array<std::pair<T, float>, 4> numbers) {
    for (uint32_t components : {2, 3, 4}) {
      std::vector<T> stored;
      Part plain{std::vector<Point>(3), {0, 1, 2}};
      for (uint32_t i = 0; i < 3 * components; ++i) {
        auto [number, value] = numbers[(i / components + i % components) % 4];
        stored.push_back(number);
        if (i % components < 3) plain.vertices[i / components][i % components] = value;
      }
      expectSame({stored.data(), components * sizeof(T), {type, components}}, plain);
    }
  }

 private:
  WorkerPool pool_{1};
};

TEST_F(Layouts, VertexFormats) {
  expectDecoded<float>(ComponentType::Float32, {{{1, 1}, {-2, -2}, {0.5f, 0.5f}, {7, 7}}});
  expectDecoded<double>(ComponentType::Float64, {{{1, 1}, {-2, -2}, {0.1, 0.1f}, {7, 7}}});
  expectDecoded<uint16_t>(ComponentType::Float16,
                          {{{0x3c00, 1}, {0xc100, -2.5f}, {0x0001, 0x1p-24f}, {0x7bff, 65504}}});
  expectDecoded<int16_t>(ComponentType::Snorm16, {{{32767, 1}, {-32768, -1}, {0, 0}, {-4681, -1.f / 7}}});
  expectDecoded<uint16_t>(ComponentType::Unorm16, {{{65535, 1}, {0, 0}, {13107, 0.2f}, {21845, 1.f / 3}}});
  expectDecoded<int8_t>(ComponentType::Snorm8, {{{127, 1}, {-128, -1}, {0, 0}, {1, 1.f / 127}}});
  expectDecoded<uint8_t>(ComponentType::Unorm8, {{{255, 1}, {0, 0}, {51, 0.2f}, {85, 1.f / 3}}});
  const uint32_t packed[] = {0xc00003ff, 341 << 10, 1023 << 20};
  expectSame({packed, 4, {ComponentType::Unorm10, 4}}, {{{1, 0, 0}, {0, 1.f / 3, 0}, {0, 0, 1}}, {0, 1, 2}});
}

TEST_F(Layouts, IndicesStridesAndFirstVertex) {
  Part plain = SceneGenerator(1).sheet(9);
  std::vector<std::array<float, 5>> padded(7), unindexed(7);
  for (const Point& p : plain.vertices) padded.push_back({p[0], p[1], p[2], NAN, NAN});
  for (uint32_t index : plain.indices) unindexed.push_back(padded[7 + index]);
  std::vector<uint16_t> narrow(plain.indices.begin(), plain.indices.end());
  expectSame({padded.data(), 20, {}, 7, plain.indices.data(), bvh::IndexType::Uint32}, plain);
  expectSame({padded.data(), 20, {}, 7, narrow.data(), bvh::IndexType::Uint16}, plain);
  expectSame({unindexed.data(), 20, {}, 7}, plain);
}

TEST_F(Layouts, GeometryTransform) {
  Part source = SceneGenerator(2).sheet(5), plain = source;
  const Transform transform{0, 2, 0, 1, 0, 0, -1, 2, 4, 0, 0, 3};
  for (Point& p : plain.vertices) p = {2 * p[1] + 1, 2 - p[2], 4 * p[0] + 3};
  expectSame(
      {source.vertices.data(), 12, {}, 0, source.indices.data(), bvh::IndexType::Uint32, transform.data()},
      plain);
}

TEST_F(Layouts, BoxStride) {
  Mesh plain{SceneGenerator(3).boxes(30)};
  std::vector<std::array<Point, 4>> padded;
  for (const auto& box : plain[0].boxes) padded.push_back({box[0], box[1]});
  expectSame({.geometries = {{bvh::Boxes{padded.data(), 48}, 30, plain[0].flags}}}, inputOf(plain));
}

TEST_F(Layouts, InstancePointersAndHandles) {
  Scene scene = SceneGenerator(4).scene();
  scene.instances.insert(scene.instances.end(), {{kNoMesh}, {0}});
  BuiltScene built(scene);
  std::vector<bvh::Instance> plain = built.instancesOf(scene), named = plain;
  std::vector<const bvh::Instance*> pointers;
  for (size_t i = 0; i < named.size(); ++i) {
    named[i].reference = scene.instances[i].mesh == kNoMesh ? 0 : scene.instances[i].mesh + 1;
    pointers.push_back(&named[i]);
  }
  bvh::Instances instances{static_cast<const void*>(pointers.data()), true,
                           [&](uint64_t handle) { return built.bottoms.at(handle - 1).address(); }};
  expectSame({bvh::Level::Top, {{instances, uint32_t(pointers.size())}}}, inputOf(plain));
}

// With corners numbered as in the build's input.
float originalCoordinate(const abi::TriangleLeaf& leaf, uint32_t lane, uint32_t corner, uint32_t axis) {
  uint32_t stored = (corner + 3 - (leaf.primitives[lane] >> abi::kRotationShift)) % 3;
  return stored == 2 ? leaf.corners[axis][0][lane ^ abi::kPairsPerLeaf] : leaf.corners[axis][stored][lane];
}

TEST_F(Layouts, LeavesGiveBackTheirVertices) {
  Part part = SceneGenerator(5).sheet(7);
  BuiltScene built({{{part}}});
  const std::byte* body = bvh::bodyOf(built.bottoms[0].data());
  std::vector<Point> expected, actual(part.indices.size());
  for (uint32_t index : part.indices) expected.push_back(part.vertices[index]);
  for (std::vector<abi::Child> open{bvh::headerOf(built.bottoms[0].data()).root}; !open.empty();) {
    abi::Child child = open.back();
    open.pop_back();
    if (abi::isNode(child))
      std::ranges::copy(bvh::partAt<abi::Node>(body, child).children, std::back_inserter(open));
    if (abi::kindOf(child) != abi::kChildTriangles) continue;
    const auto& leaf = bvh::partAt<abi::TriangleLeaf>(body, child);
    for (uint32_t lane = 0; lane < 8; ++lane)
      for (uint32_t i = 0; i < 9 && leaf.primitives[lane] != abi::kNoPrimitive; ++i)
        actual[3 * (leaf.primitives[lane] & abi::kPrimitiveIndexMask) + i / 3][i % 3] =
            originalCoordinate(leaf, lane, i / 3, i % 3);
  }
  EXPECT_EQ(actual, expected);
}

}  // namespace
}  // namespace rl::test
