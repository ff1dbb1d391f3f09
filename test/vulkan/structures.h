// Scenes for the eight rays of shaders/probe.comp. Ray i passes through cell i, which is 1 wide along x.
#pragma once

#include <optional>
#include <ostream>

#include "vulkan/gpu.h"

namespace rl::test {

// All zeros for a miss.
struct Hit {
  uint32_t distance;  // in hundredths: 100 * (z + 1) for a triangle, and 50 for a box
  uint32_t instance, geometry, primitive;

  bool operator==(const Hit&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const Hit& hit) {
    return out << "{" << hit.distance << ", " << hit.instance << ", " << hit.geometry << ", " << hit.primitive
               << "}";
  }
};

using Hits = std::array<Hit, 8>;

struct Geometry {
  VkAccelerationStructureGeometryKHR info;
  VkAccelerationStructureBuildRangeInfoKHR range;

  VkAccelerationStructureGeometryTrianglesDataKHR& triangles() { return info.geometry.triangles; }
};

// Its storage starts out as rubbish, and is followed by more that must stay as it is.
struct Structure {
  VkAccelerationStructureKHR handle;
  VkDeviceAddress address;
  Buffer storage;
};

// Everything that a command needs for one build. `info` points into the vectors.
struct Build {
  Structure target;
  VkAccelerationStructureBuildGeometryInfoKHR info;
  std::vector<VkAccelerationStructureGeometryKHR> geometries;
  std::vector<VkAccelerationStructureBuildRangeInfoKHR> ranges;
  Words counts;
};

class Structures : public Gpu {
 protected:
  static constexpr auto kBottom = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
  static constexpr auto kTop = VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR;

  using Gpu::Gpu;
  ~Structures() override;

  // One triangle at height z in each of the cells.
  static std::vector<float> corners(const std::vector<float>& cells, float z = 0);
  static VkAccelerationStructureInstanceKHR place(uint64_t reference, float cell = 0);

  Geometry triangles(const std::vector<float>& cells, float z = 0);
  Geometry boxes(const std::vector<float>& cells);
  Geometry instances(const std::vector<VkAccelerationStructureInstanceKHR>& placed);

  Structure structure(VkAccelerationStructureTypeKHR type, VkDeviceSize size);
  Build prepare(VkAccelerationStructureTypeKHR type, const std::vector<Geometry>& geometries);
  void execute(const Build& build);
  Structure build(VkAccelerationStructureTypeKHR type, const std::vector<Geometry>& geometries);
  Structure topOf(const Structure& bottom) { return build(kTop, {instances({place(bottom.address)})}); }

  VkDescriptorSet setWith(const Structure& top);
  void compileProbe();
  Hits probe(const Structure& top);

  VkDescriptorSetLayout sceneLayout = setLayout({{0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR}});

 private:
  Buffer guarded(VkDeviceSize size);

  std::vector<Buffer> guarded_;
  std::optional<Program> prober_;
};

}  // namespace rl::test
