// What a shader shows to the outside. No LLVM, so that every layer above can use it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "abi/stage.h"
#include "raylathe/data_type.h"
#include "raylathe/image.h"

namespace rl {

std::string_view stageName(Stage stage);
std::optional<Stage> stageNamed(std::string_view name);

// Limits of one shader.
constexpr uint32_t kMaxWorkgroupInvocations = 1024;
constexpr uint32_t kMaxWorkgroupMemory = 64 << 10;
constexpr uint32_t kMaxPrivateMemory = 1 << 20;

enum class ResourceKind {
  UniformBuffer,
  StorageBuffer,
  StorageImage,  // or storage texel buffer
  SampledImage,  // or uniform texel buffer
  Sampler,
  CombinedImageSampler,
  AccelerationStructure,
};

// A resource that the shader's code uses.
struct Resource {
  std::string name;       // of the variable; may be empty
  std::string blockName;  // of a buffer's type; may be empty
  uint32_t set = 0;
  uint32_t binding = 0;
  ResourceKind kind = ResourceKind::StorageBuffer;
  uint32_t count = 1;           // 0 for an array of no stated size
  uint32_t imageFormat = 0;     // the VkFormat that a storage image declares, or 0
  raylathe::DataType contents;  // of a buffer
  raylathe::ImageForm imageForm = raylathe::ImageForm::Unknown;
  raylathe::Format usualFormat = raylathe::Format::Unknown;
};

struct ShaderInterface {
  Stage stage = Stage::Compute;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  uint32_t pushConstantSize = 0;
  std::vector<Resource> resources;
  raylathe::DataMember pushConstants;  // the block, under the name of its variable
};

}  // namespace rl
