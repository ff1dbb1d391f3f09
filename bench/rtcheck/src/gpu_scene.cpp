#include "gpu_scene.h"

namespace {

constexpr VkBufferUsageFlags kAddressable =
    VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
constexpr VkBufferUsageFlags kBuildInput =
    kAddressable | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;

}  // namespace

GpuScene::GpuScene(Gpu& gpu, std::vector<Mesh> meshes, Motion motion) : gpu_(gpu), motion_(motion) {
  for (Mesh& mesh : meshes) {
    Input& input = meshes_.emplace_back(Input{.firstRecord = uint32_t(records.size())});
    for (Geometry& geometry : mesh) {
      add(geometry, input);
      geometry = {};
    }
  }
}

void GpuScene::discardStructures() {
  for (VkAccelerationStructureKHR structure : structures_)
    EXTENSION(gpu_, vkDestroyAccelerationStructureKHR)(gpu_.device, structure, nullptr);
  structures_.clear();
  storage_.clear();
  repeatable_.clear();
}

void GpuScene::recordAgain(VkCommandBuffer commands, VkAccelerationStructureTypeKHR level) const {
  auto record = EXTENSION(gpu_, vkCmdBuildAccelerationStructuresKHR);
  for (auto [build, input] : repeatable_) {
    if (build.type != level) continue;
    if (motion_ == Motion::Refitted) {
      build.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
      build.srcAccelerationStructure = build.dstAccelerationStructure;
    }
    const VkAccelerationStructureBuildRangeInfoKHR* ranges = input->ranges.data();
    record(commands, 1, &build, &ranges);
  }
  Gpu::barrier(commands);
}

void GpuScene::add(const Geometry& geometry, Input& input) {
  auto upload = [&](const auto& array) { return gpu_.keep(gpu_.upload(array, kBuildInput, 16)).address; };
  VkAccelerationStructureGeometryKHR& info = input.geometries.emplace_back();
  info.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;
  info.flags = geometry.alphaTested ? 0 : VK_GEOMETRY_OPAQUE_BIT_KHR;
  if (geometry.spheres.empty()) {
    records.push_back({upload(geometry.vertices), upload(geometry.indices), geometry.material, false});
    info.geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR;
    info.geometry.triangles = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                               .pNext = geometry.extension,
                               .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                               .vertexData = {records.back().points},
                               .vertexStride = sizeof(Vertex),
                               .maxVertex = uint32_t(geometry.vertices.size() - 1),
                               .indexType = VK_INDEX_TYPE_UINT32,
                               .indexData = {records.back().indices}};
    input.ranges.push_back({uint32_t(geometry.indices.size() / 3)});
  } else {
    std::vector<VkAabbPositionsKHR> boxes;
    for (const Sphere& sphere : geometry.spheres) {
      Vec3 low = sphere.center - splat(sphere.radius), high = sphere.center + splat(sphere.radius);
      boxes.push_back({low.x, low.y, low.z, high.x, high.y, high.z});
    }
    records.push_back({upload(geometry.spheres), 0, geometry.material, true});
    info.geometryType = VK_GEOMETRY_TYPE_AABBS_KHR;
    info.geometry.aabbs = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                           .data = {upload(boxes)},
                           .stride = sizeof(VkAabbPositionsKHR)};
    input.ranges.push_back({uint32_t(boxes.size())});
  }
}

std::vector<VkAccelerationStructureKHR> GpuScene::buildLevel(VkAccelerationStructureTypeKHR type,
                                                             const std::vector<Input>& inputs) {
  auto createStructure = EXTENSION(gpu_, vkCreateAccelerationStructureKHR);
  std::vector<VkAccelerationStructureKHR> structures;
  std::vector<VkAccelerationStructureBuildGeometryInfoKHR> builds;
  std::vector<const VkAccelerationStructureBuildRangeInfoKHR*> ranges;
  std::vector<std::unique_ptr<Buffer>> scratch;
  for (const Input& input : inputs) {
    VkAccelerationStructureBuildGeometryInfoKHR build{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_BUILD_KHR,
        .geometryCount = uint32_t(input.geometries.size()),
        .pGeometries = input.geometries.data()};
    if (motion_ == Motion::Refitted) build.flags |= VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR;
    std::vector<uint32_t> counts;
    counts.reserve(input.ranges.size());
    for (const auto& range : input.ranges) counts.push_back(range.primitiveCount);
    VkAccelerationStructureBuildSizesInfoKHR sizes{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    auto getSizes = EXTENSION(gpu_, vkGetAccelerationStructureBuildSizesKHR);
    getSizes(gpu_.device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, counts.data(), &sizes);

    const Buffer& storage = *storage_.emplace_back(
        gpu_.deviceBuffer(sizes.accelerationStructureSize,
                          kAddressable | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR));
    VkAccelerationStructureCreateInfoKHR info{
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = storage.handle,
        .size = sizes.accelerationStructureSize,
        .type = type};
    VkAccelerationStructureKHR structure;
    CHECK(createStructure(gpu_.device, &info, nullptr, &structure));
    structures_.push_back(structure);
    scratch.push_back(gpu_.deviceBuffer(
        std::max<VkDeviceSize>({sizes.buildScratchSize, sizes.updateScratchSize, 1}), kAddressable,
        gpu_.structureProperties.minAccelerationStructureScratchOffsetAlignment));
    build.dstAccelerationStructure = structure;
    build.scratchData.deviceAddress = scratch.back()->address;
    structures.push_back(structure);
    builds.push_back(build);
    ranges.push_back(input.ranges.data());
    if (motion_ == Motion::None) continue;
    repeatable_.emplace_back(build, &input);
    storage_.push_back(std::move(scratch.back()));
  }
  auto record = EXTENSION(gpu_, vkCmdBuildAccelerationStructuresKHR);
  gpu_.submit(
      [&](VkCommandBuffer commands) { record(commands, builds.size(), builds.data(), ranges.data()); });
  return structures;
}

VkAccelerationStructureKHR GpuScene::build(const std::vector<Instance>& instances) {
  std::vector<VkDeviceAddress> addresses;
  for (VkAccelerationStructureKHR structure :
       buildLevel(VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, meshes_)) {
    VkAccelerationStructureDeviceAddressInfoKHR info{
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, nullptr, structure};
    addresses.push_back(EXTENSION(gpu_, vkGetAccelerationStructureDeviceAddressKHR)(gpu_.device, &info));
  }
  std::vector<VkAccelerationStructureInstanceKHR> placed;
  for (const auto& [mesh, transform] : instances) {
    auto [x, y, z, origin] = transform;
    placed.push_back(
        {.transform = {{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}},
         .instanceCustomIndex = meshes_[mesh].firstRecord,
         .mask = 0xff,
         .instanceShaderBindingTableRecordOffset = meshes_[mesh].firstRecord,
         .accelerationStructureReference = addresses[mesh]});
  }
  auto buffer = gpu_.upload(placed, kBuildInput, 16);
  VkAccelerationStructureGeometryKHR geometry{
      .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
      .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
      .geometry = {
          .instances = {.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
                        .data = {buffer->address}}}};
  top_ = {{{geometry}, {{uint32_t(placed.size())}}}};
  if (motion_ != Motion::None) storage_.push_back(std::move(buffer));
  return buildLevel(VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, top_)[0];
}
