#include "micromaps.h"

#include <array>
#include <map>

namespace {

using Uv = std::array<float, 2>;
using Triangle = std::array<Uv, 3>;

enum State : uint8_t { kTransparent, kOpaque, kUnknownTransparent, kUnknownOpaque };

constexpr VkOpacityMicromapFormatEXT kFormat = VK_OPACITY_MICROMAP_FORMAT_4_STATE_EXT;
constexpr VkBufferUsageFlags kAddressable = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
constexpr VkDeviceSize kInputAlignment = 256;

// Known only if all the texels that a bilinear filter can reach agree.
State stateOf(const Triangle& triangle, const std::vector<uint8_t>& texture) {
  auto reach = [&](size_t axis) {
    constexpr float kRounding = 0.05f;  // in texels
    auto [low, high] = std::minmax({triangle[0][axis], triangle[1][axis], triangle[2][axis]});
    return std::pair{int(std::floor(low * kTextureSize - 0.5f - kRounding)),
                     int(std::ceil(high * kTextureSize - 0.5f + kRounding))};
  };
  auto [left, right] = reach(0);
  auto [top, bottom] = reach(1);
  bool passes = false, fails = false;
  for (int y = top; y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      size_t texel = unsigned(y) % kTextureSize * kTextureSize + unsigned(x) % kTextureSize;
      (texture[4 * texel + 3] >= 128 ? passes : fails) = true;
    }
  }
  return passes && fails ? kUnknownOpaque : passes ? kOpaque : kTransparent;
}

// Appends the states of the microtriangles, in the order of Vulkan's curve.
void bake(const Triangle& triangle, uint32_t level, const std::vector<uint8_t>& texture,
          std::vector<State>& states) {
  if (level == 0) return states.push_back(stateOf(triangle, texture));
  auto middle = [](Uv p, Uv q) { return Uv{(p[0] + q[0]) / 2, (p[1] + q[1]) / 2}; };
  auto [a, b, c] = triangle;
  Uv ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
  for (const Triangle& quarter : {Triangle{a, ab, ca}, {ca, bc, ab}, {ab, b, bc}, {bc, ca, c}})
    bake(quarter, level - 1, texture, states);
}

// Triangles with the same texture coordinates share an entry.
struct Baked {
  std::vector<uint32_t> indices;
  std::vector<VkMicromapTriangleEXT> entries;
  std::vector<uint8_t> data;
};

Baked bake(const Geometry& geometry, uint32_t level, const std::vector<uint8_t>& texture) {
  Baked baked;
  std::map<Triangle, uint32_t> entryOf;
  std::vector<State> states;
  for (size_t first = 0; first < geometry.indices.size(); first += 3) {
    auto corner = [&](size_t i) {
      const Vertex& vertex = geometry.vertices[geometry.indices[first + i]];
      return Uv{vertex.u, vertex.v};
    };
    auto [entry, isNew] = entryOf.try_emplace({corner(0), corner(1), corner(2)}, entryOf.size());
    baked.indices.push_back(entry->second);
    if (!isNew) continue;
    baked.entries.push_back({uint32_t(states.size() / 4), uint16_t(level), kFormat});
    bake(entry->first, level, texture, states);
  }
  baked.data.resize(states.size() / 4);
  for (size_t i = 0; i < states.size(); ++i) baked.data[i / 4] |= states[i] << i % 4 * 2;
  return baked;
}

VkMicromapEXT build(Gpu& gpu, const Baked& baked, uint32_t level) {
  constexpr VkBufferUsageFlags kInput = kAddressable | VK_BUFFER_USAGE_MICROMAP_BUILD_INPUT_READ_ONLY_BIT_EXT;
  auto data = gpu.upload(baked.data, kInput, kInputAlignment);
  auto entries = gpu.upload(baked.entries, kInput, kInputAlignment);
  VkMicromapUsageEXT usage{uint32_t(baked.entries.size()), level, kFormat};
  VkMicromapBuildInfoEXT build{.sType = VK_STRUCTURE_TYPE_MICROMAP_BUILD_INFO_EXT,
                               .type = VK_MICROMAP_TYPE_OPACITY_MICROMAP_EXT,
                               .usageCountsCount = 1,
                               .pUsageCounts = &usage,
                               .data = {data->address},
                               .triangleArray = {entries->address},
                               .triangleArrayStride = sizeof(VkMicromapTriangleEXT)};
  VkMicromapBuildSizesInfoEXT sizes{VK_STRUCTURE_TYPE_MICROMAP_BUILD_SIZES_INFO_EXT};
  auto getSizes = EXTENSION(gpu, vkGetMicromapBuildSizesEXT);
  getSizes(gpu.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &sizes);

  const Buffer& storage =
      gpu.keep(gpu.deviceBuffer(sizes.micromapSize, kAddressable | VK_BUFFER_USAGE_MICROMAP_STORAGE_BIT_EXT));
  VkMicromapCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_MICROMAP_CREATE_INFO_EXT,
                               .buffer = storage.handle,
                               .size = sizes.micromapSize,
                               .type = build.type};
  auto createMicromap = EXTENSION(gpu, vkCreateMicromapEXT);
  CHECK(createMicromap(gpu.device, &info, nullptr, &build.dstMicromap));
  gpu.atExit([&gpu, micromap = build.dstMicromap] {
    EXTENSION(gpu, vkDestroyMicromapEXT)(gpu.device, micromap, nullptr);
  });
  auto scratch = gpu.deviceBuffer(std::max<VkDeviceSize>(sizes.buildScratchSize, 1),
                                  kAddressable | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                  gpu.structureProperties.minAccelerationStructureScratchOffsetAlignment);
  build.scratchData.deviceAddress = scratch->address;
  gpu.submit([&](VkCommandBuffer commands) { EXTENSION(gpu, vkCmdBuildMicromapsEXT)(commands, 1, &build); });
  return build.dstMicromap;
}

}  // namespace

Micromaps::Micromaps(Gpu& gpu, Scene& scene, uint32_t level) {
  constexpr VkBufferUsageFlags kIndices =
      kAddressable | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
  for (Mesh& mesh : scene.meshes) {
    for (Geometry& geometry : mesh) {
      if (!geometry.alphaTested) continue;
      const Baked baked = bake(geometry, level, scene.texture);
      auto& [usage, info] = attachments_.emplace_back();
      usage = {uint32_t(baked.indices.size()), level, kFormat};
      info = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_TRIANGLES_OPACITY_MICROMAP_EXT,
              .indexType = VK_INDEX_TYPE_UINT32,
              .indexBuffer = {gpu.keep(gpu.upload(baked.indices, kIndices, kInputAlignment)).address},
              .indexStride = sizeof(uint32_t),
              .usageCountsCount = 1,
              .pUsageCounts = &usage,
              .micromap = build(gpu, baked, level)};
      geometry.extension = &info;
    }
  }
}
