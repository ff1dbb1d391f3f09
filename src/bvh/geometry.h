// The layouts of triangles, boxes and instances that a build reads.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "abi/bvh.h"

namespace rl::bvh {

using enum abi::GeometryFlag;
using enum abi::InstanceFlag;

enum class ComponentType {
  Float32,
  Float16,
  Float64,
  Snorm16,
  Unorm16,
  Snorm8,
  Unorm8,
  Unorm10,  // x, y and z in bits 0-9, 10-19 and 20-29 of one word
};

struct VertexFormat {
  ComponentType type = ComponentType::Float32;
  uint32_t components = 3;  // with 2, z is 0; a fourth is ignored
};

enum class IndexType { None, Uint16, Uint32 };

// The values are Vulkan's. Its other flags make no difference.
enum BuildFlag : uint32_t {
  kBuildAllowUpdate = 1,
  kBuildAllowMicromapUpdate = 0x40,
  kBuildAllowMicromapDataUpdate = 0x100,
};

// Corner c of triangle p is vertex `firstVertex + indices[3p + c]`, or `firstVertex + 3p + c` without
// indices. Vulkan's primitiveOffset belongs in `indices` if there are any, and in `vertices` otherwise.
struct Triangles {
  const void* vertices = nullptr;
  size_t stride = 3 * sizeof(float);
  VertexFormat format;
  uint32_t firstVertex = 0;
  const void* indices = nullptr;
  IndexType indexType = IndexType::None;
  const void* transform = nullptr;  // three rows of four floats, or null
  // The vertices at time 1, laid out as those at time 0 above; null if they stand still. Rays without a time
  // see time 0. runtime/structures.h builds what the others need.
  const void* endVertices = nullptr;
};

// Six floats each: the lower corner, then the upper one.
struct Boxes {
  const void* data = nullptr;
  size_t stride = 6 * sizeof(float);
};

// The layout of VkAccelerationStructureInstanceKHR.
struct Instance {
  float transform[12];
  uint32_t customIndex : 24;
  uint32_t mask : 8;
  uint32_t tableOffset : 24;
  uint32_t flags : 8;
  uint64_t reference;  // names a bottom level; 0 makes the instance inactive
};
static_assert(sizeof(Instance) == 64);

}  // namespace rl::bvh
