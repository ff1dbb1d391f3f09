#include "pipeline.h"

#include <cstring>
#include <fstream>
#include <sstream>

#include "harness.h"

namespace {

// In binding order; see shaders/interface.glsl.
constexpr VkDescriptorType kBindings[] = {VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
                                          VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                          VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                          VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                          VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};

constexpr VkShaderStageFlags kRayTracingStages =
    VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR |
    VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
    VK_SHADER_STAGE_INTERSECTION_BIT_KHR;

VkShaderStageFlagBits stageOf(const std::string& file) {
  if (file.ends_with(".comp")) return VK_SHADER_STAGE_COMPUTE_BIT;
  if (file.ends_with(".rgen")) return VK_SHADER_STAGE_RAYGEN_BIT_KHR;
  if (file.ends_with(".rmiss")) return VK_SHADER_STAGE_MISS_BIT_KHR;
  if (file.ends_with(".rcall")) return VK_SHADER_STAGE_CALLABLE_BIT_KHR;
  if (file.ends_with(".rchit")) return VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
  if (file.ends_with(".rahit")) return VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
  if (file.ends_with(".rint")) return VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
  throw std::runtime_error("unknown shader stage: " + file);
}

std::vector<uint32_t> readSpirv(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<uint32_t> words;
  for (uint32_t word; file.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);
  if (words.size() < 5 || words[0] != 0x07230203) throw std::runtime_error("no SPIR-V in " + path);
  return words;
}

}  // namespace

Workload::Workload(const std::string& directory, const std::string& name) {
  std::string path = directory + "/workloads.txt", current;
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  const std::map<std::string, std::vector<Group>*> lists{{"raygen", &raygen},
                                                         {"miss", &miss},
                                                         {"callable", &callable},
                                                         {"triangles", &triangles},
                                                         {"spheres", &spheres}};
  auto load = [&](const std::string& shader) { code[shader] = readSpirv(directory + "/" + shader + ".spv"); };
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string key, word;
    if (!(words >> key)) continue;
    if (key == "workload") words >> current;
    if (key == "workload" || current != name) continue;
    if (key == "compute" && words >> compute >> localWidth >> localHeight && localWidth && localHeight) {
      load(compute);
    } else if (key == "select" && words >> word && (word == "kind" || word == "material")) {
      selectByKind = word == "kind";
    } else if (lists.contains(key)) {
      Group& group = lists.at(key)->emplace_back();
      while (words >> word) load(group.emplace_back(word));
    } else if (key != "recursion" || !(words >> recursion)) {
      throw std::runtime_error(("bad line in " + path).append(": ").append(line));
    }
  }
  if (!isCompute() && (raygen.size() != 1 || triangles.empty() || spheres.empty()))
    throw std::runtime_error("no complete workload " + name + " in " + path);
}

Pipeline::Pipeline(Gpu& gpu, const Workload& workload, const std::vector<VkDescriptorPoolSize>& extra)
    : gpu_(gpu),
      workload_(workload),
      stages_(workload.isCompute() ? VkShaderStageFlags{VK_SHADER_STAGE_COMPUTE_BIT} : kRayTracingStages) {
  VkDevice device = gpu.device;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  for (VkDescriptorType type : kBindings) sizes.push_back({type, 1});
  sizes.insert(sizes.end(), extra.begin(), extra.end());
  bindings.reserve(sizes.size());
  for (auto [type, count] : sizes) bindings.push_back({uint32_t(bindings.size()), type, count, stages_});
  VkDescriptorSetLayoutCreateInfo setInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                          uint32_t(bindings.size()), bindings.data()};
  CHECK(vkCreateDescriptorSetLayout(device, &setInfo, nullptr, &setLayout_));
  VkPushConstantRange constants{stages_, 0, sizeof(PushConstants)};
  VkPipelineLayoutCreateInfo layoutInfo{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &setLayout_, 1, &constants};
  CHECK(vkCreatePipelineLayout(device, &layoutInfo, nullptr, &layout_));
  VkDescriptorPoolCreateInfo poolInfo{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, uint32_t(sizes.size()), sizes.data()};
  VkDescriptorPool pool;
  CHECK(vkCreateDescriptorPool(device, &poolInfo, nullptr, &pool));
  gpu.atExit([=, layout = layout_, setLayout = setLayout_] {
    vkDestroyDescriptorPool(device, pool, nullptr);
    vkDestroyPipelineLayout(device, layout, nullptr);
    vkDestroyDescriptorSetLayout(device, setLayout, nullptr);
  });
  VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1,
                                         &setLayout_};
  CHECK(vkAllocateDescriptorSets(device, &allocation, &set_));
}

VkPipelineShaderStageCreateInfo Pipeline::stage(const std::string& file) {
  const std::vector<uint32_t>& code = workload_.code.at(file);
  VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size() * 4,
                                code.data()};
  VkShaderModule shader;
  CHECK(vkCreateShaderModule(gpu_.device, &info, nullptr, &shader));
  gpu_.atExit([=, device = gpu_.device] { vkDestroyShaderModule(device, shader, nullptr); });
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stageOf(file), shader, "main"};
}

void Pipeline::compile() {
  if (workload_.isCompute()) {
    VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr, 0,
                                     stage(workload_.compute), layout_};
    CHECK(vkCreateComputePipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
  } else {
    compileRayTracing();
  }
  gpu_.atExit([device = gpu_.device, pipeline = pipeline_] { vkDestroyPipeline(device, pipeline, nullptr); });
}

void Pipeline::compileRayTracing() {
  if (workload_.recursion > gpu_.pipelineProperties.maxRayRecursionDepth)
    throw Unsupported("the device cannot recurse to depth " + std::to_string(workload_.recursion));
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  std::map<std::string, uint32_t> stageIndex;
  for (const auto& [file, code] : workload_.code) {
    stageIndex[file] = stages.size();
    stages.push_back(stage(file));
  }
  std::vector<VkRayTracingShaderGroupCreateInfoKHR> groups;
  auto addGroups = [&](const std::vector<Workload::Group>& list, VkRayTracingShaderGroupTypeKHR type) {
    for (const Workload::Group& files : list) {
      constexpr uint32_t none = VK_SHADER_UNUSED_KHR;
      VkRayTracingShaderGroupCreateInfoKHR group{
          VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, nullptr, type, none, none, none, none};
      for (const std::string& file : files) {
        switch (uint32_t index = stageIndex[file]; stageOf(file)) {
          case VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR:
            group.closestHitShader = index;
            break;
          case VK_SHADER_STAGE_ANY_HIT_BIT_KHR:
            group.anyHitShader = index;
            break;
          case VK_SHADER_STAGE_INTERSECTION_BIT_KHR:
            group.intersectionShader = index;
            break;
          default:
            group.generalShader = index;
        }
      }
      groups.push_back(group);
    }
  };
  addGroups(workload_.raygen, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR);
  addGroups(workload_.miss, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR);
  addGroups(workload_.callable, VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR);
  addGroups(workload_.triangles, VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR);
  addGroups(workload_.spheres, VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR);
  groupCount_ = groups.size();
  VkRayTracingPipelineCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                         .stageCount = uint32_t(stages.size()),
                                         .pStages = stages.data(),
                                         .groupCount = groupCount_,
                                         .pGroups = groups.data(),
                                         .maxPipelineRayRecursionDepth = workload_.recursion,
                                         .layout = layout_};
  if (gpu_.usesMicromaps) info.flags = VK_PIPELINE_CREATE_RAY_TRACING_OPACITY_MICROMAP_BIT_EXT;
  auto createPipelines = EXTENSION(gpu_, vkCreateRayTracingPipelinesKHR);
  CHECK(createPipelines(gpu_.device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_));
}

void Pipeline::writeBindingTable(const Scene& scene, const GpuScene& geometry) {
  const auto& limits = gpu_.pipelineProperties;
  const size_t handleSize = limits.shaderGroupHandleSize;
  std::vector<char> handles(groupCount_ * handleSize);
  auto getHandles = EXTENSION(gpu_, vkGetRayTracingShaderGroupHandlesKHR);
  CHECK(getHandles(gpu_.device, pipeline_, 0, groupCount_, handles.size(), handles.data()));

  auto region = [&](const std::vector<size_t>& groups,
                    const GeometryRecord* data) -> VkStridedDeviceAddressRegionKHR {
    if (groups.empty()) return {};
    size_t stride = alignUp(handleSize + (data ? sizeof *data : 0), limits.shaderGroupHandleAlignment);
    std::vector<char> table(groups.size() * stride);
    for (size_t i = 0; i < groups.size(); ++i) {
      std::memcpy(&table[i * stride], &handles[groups[i] * handleSize], handleSize);
      if (data) std::memcpy(&table[i * stride + handleSize], &data[i], sizeof *data);
    }
    VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    return {gpu_.keep(gpu_.upload(table, usage, limits.shaderGroupBaseAlignment)).address, stride,
            table.size()};
  };
  size_t next = 0;
  auto take = [&](const std::vector<Workload::Group>& list) {
    std::vector<size_t> groups(list.size());
    for (size_t& group : groups) group = next++;
    return groups;
  };
  raygen_ = region(take(workload_.raygen), nullptr);
  miss_ = region(take(workload_.miss), nullptr);
  callable_ = region(take(workload_.callable), nullptr);
  std::vector<size_t> triangles = take(workload_.triangles), spheres = take(workload_.spheres), hits;
  for (const GeometryRecord& record : geometry.records) {
    const std::vector<size_t>& choices = record.isSpheres ? spheres : triangles;
    uint32_t key = workload_.selectByKind ? scene.materials[record.material].kind : record.material;
    hits.push_back(choices[key % choices.size()]);
  }
  hit_ = region(hits, geometry.records.data());
}

void Pipeline::bind(const Scene& scene, const GpuScene& geometry, VkAccelerationStructureKHR top,
                    const Image& target) {
  VkSamplerCreateInfo samplerInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                  .magFilter = VK_FILTER_LINEAR,
                                  .minFilter = VK_FILTER_LINEAR};
  VkSampler sampler;
  CHECK(vkCreateSampler(gpu_.device, &samplerInfo, nullptr, &sampler));
  gpu_.atExit([=, device = gpu_.device] { vkDestroySampler(device, sampler, nullptr); });

  VkWriteDescriptorSetAccelerationStructureKHR structure{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &top};
  VkDescriptorImageInfo output{VK_NULL_HANDLE, target.view, VK_IMAGE_LAYOUT_GENERAL};
  VkDescriptorImageInfo texture{sampler, gpu_.texture(scene.texture, kTextureSize).view,
                                VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  auto whole = [&](std::unique_ptr<Buffer> buffer) {
    return VkDescriptorBufferInfo{gpu_.keep(std::move(buffer)).handle, 0, VK_WHOLE_SIZE};
  };
  auto view = whole(gpu_.upload(&scene.view, sizeof scene.view, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT));
  auto records = whole(gpu_.upload(geometry.records, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));
  auto materials = whole(gpu_.upload(scene.materials, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));

  std::vector<VkWriteDescriptorSet> writes;
  for (VkDescriptorType type : kBindings)
    writes.push_back(
        {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, uint32_t(writes.size()), 0, 1, type});
  writes[0].pNext = &structure;
  writes[1].pImageInfo = &output;
  writes[2].pBufferInfo = &view;
  writes[3].pBufferInfo = &records;
  writes[4].pBufferInfo = &materials;
  writes[5].pImageInfo = &texture;
  vkUpdateDescriptorSets(gpu_.device, writes.size(), writes.data(), 0, nullptr);
  if (!workload_.isCompute()) writeBindingTable(scene, geometry);
}

void Pipeline::record(VkCommandBuffer commands, const PushConstants& constants, uint32_t width,
                      uint32_t height) {
  auto point =
      workload_.isCompute() ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
  vkCmdBindPipeline(commands, point, pipeline_);
  vkCmdBindDescriptorSets(commands, point, layout_, 0, 1, &set_, 0, nullptr);
  vkCmdPushConstants(commands, layout_, stages_, 0, sizeof constants, &constants);
  if (workload_.isCompute())
    vkCmdDispatch(commands, (width - 1) / workload_.localWidth + 1, (height - 1) / workload_.localHeight + 1,
                  1);
  else
    EXTENSION(gpu_, vkCmdTraceRaysKHR)(commands, &raygen_, &miss_, &hit_, &callable_, width, height, 1);
}
