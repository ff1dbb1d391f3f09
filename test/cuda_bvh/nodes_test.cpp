// The half-precision box test alone, held against double precision.
#include <gtest/gtest.h>

#include <bit>

#include "cuda/traversal/levels.h"
#include "support/scene_generator.h"

namespace rl::test {
namespace {

using abi::gpu::kLastPlane;
using abi::gpu::kStep;

// Errors are largest for steep and for flat slopes, and at the ends of a node's grid.
float awkwardDirection(SceneGenerator& random) {
  const float sizes[] = {random.between(0.95f, 1), random.between(0, 1),
                         std::ldexp(1.3f, -int(random.below(16))), 0};
  return sizes[random.below(4)] * random.between(0.9f, 1) * (random.below(2) ? 1.f : -1.f);
}

uint32_t awkwardPlane(SceneGenerator& random) {
  const uint32_t planes[] = {random.below(4), kLastPlane - random.below(4), random.below(kLastPlane)};
  return planes[random.below(3)];
}

TEST(GpuNodes, NeverLoseABoxThatARayTouches) {
  SceneGenerator random(1);
  uint32_t tried = 0;
  for (uint32_t trial = 0; trial < 300'000; ++trial) {
    abi::gpu::Node node{};
    for (uint32_t& word : node.origin) word = std::bit_cast<uint32_t>(random.between(-300, 300) * kStep);
    node.origin[2] =
        node.origin[2] >> abi::gpu::kScaleBits << abi::gpu::kScaleBits | (400 + random.below(32));
    double scale = abi::gpu::scaleOf(node.origin[2]);
    auto t = float(std::ldexp(random.between(1, 2), int(random.below(26))) * kStep / scale);

    // The ray passes close to a corner of the grid at t, and the box is the cell that it is then in.
    cuda::Slot slot{.structure = reinterpret_cast<uint64_t>(&node)};
    abi::Ray& ray = slot.query.ray;
    bool inGrid = true;
    for (uint32_t axis = 0; axis < 3; ++axis) {
      double corner = std::bit_cast<float>(node.origin[axis]);
      ray.direction[axis] = awkwardDirection(random);
      double way = double{t} * ray.direction[axis];
      ray.origin[axis] = float((corner + awkwardPlane(random) * double{kStep}) / scale - way);
      double steps = ((ray.origin[axis] + way) * scale - corner) / kStep;
      inGrid &= steps >= 0 && steps <= kLastPlane;
      node.planes[axis][0][0][0] = uint8_t(int(std::floor(steps)));
      node.planes[axis][0][1][0] = uint8_t(int(std::ceil(steps)));
    }
    ray.tMin = random.below(2) ? 0 : t;
    slot.query.committed.t = random.below(2) ? INFINITY : t;
    if (!inGrid || !cuda::prepare(slot.ray, ray, 0)) continue;
    ++tried;
    uint32_t firstSlot = 1 << (slot.ray.groupBits & abi::gpu::kGroupOctantMask);
    ASSERT_TRUE(cuda::testBoxes(slot, cuda::loadBlock(slot)) & firstSlot) << "trial " << trial;
  }
  EXPECT_GT(tried, 150'000);
}

}  // namespace
}  // namespace rl::test
