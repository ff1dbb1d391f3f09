#include "resources.h"

namespace {

constexpr uint32_t kFirstBinding = 6, kTextures = 64, kTextureLevels = 9, kLights = 64;

// Smooth, so that drivers which round weights differently still agree.
std::vector<uint8_t> texelsOf(uint32_t texture) {
  std::vector<uint8_t> texels;
  for (uint32_t side = 1 << (kTextureLevels - 1); side > 0; side /= 2) {
    for (uint32_t i = 0; i < side * side * 4; ++i) {
      const uint32_t channel = i % 4, x = i / 4 % side, y = i / 4 / side;
      const float phase = 2 * kPi * float(x * (1 + texture % 3) + y * (1 + channel)) / side;
      texels.push_back(128 + std::min(side, 64u) * std::sin(phase + texture));
    }
  }
  return texels;
}

std::vector<float> lightWords() {
  std::vector<float> words(8 * kLights);
  for (size_t i = 0; i < words.size(); ++i) words[i] = 0.55f + 0.45f * std::sin(float(i * i));
  return words;
}

}  // namespace

VkSampler trilinearSampler(Gpu& gpu) {
  VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                           .magFilter = VK_FILTER_LINEAR,
                           .minFilter = VK_FILTER_LINEAR,
                           .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                           .maxLod = VK_LOD_CLAMP_NONE};
  VkSampler sampler;
  CHECK(vkCreateSampler(gpu.device, &info, nullptr, &sampler));
  gpu.atExit([=, device = gpu.device] { vkDestroySampler(device, sampler, nullptr); });
  return sampler;
}

Image smoothTexture(Gpu& gpu, uint32_t number) {
  return gpu.texture(texelsOf(number), 1 << (kTextureLevels - 1), kTextureLevels);
}

std::vector<VkDescriptorPoolSize> Resources::bindings() {
  return {{VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},  {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1},
          {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1},  {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, kTextures},
          {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1},
          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1}};
}

Resources::Resources(Gpu& gpu, uint32_t width, uint32_t height) : gpu_(gpu) {
  VkSampler sampler = trilinearSampler(gpu);
  const VkDescriptorImageInfo noisy{sampler, gpu.storageImage(width, height).view, VK_IMAGE_LAYOUT_GENERAL};
  const VkDescriptorImageInfo display{nullptr, gpu.storageImage(width, height, VK_FORMAT_R8G8B8A8_UNORM).view,
                                      VK_IMAGE_LAYOUT_GENERAL};
  images_ = {{noisy}, {noisy}, {display}, {}};
  for (uint32_t i = 0; i < kTextures; ++i)
    images_.back().push_back({sampler, smoothTexture(gpu, i).view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL});
  for (int i = 0; i < 2; ++i)
    buffers_.push_back(
        {gpu.keep(gpu.deviceBuffer(sizeof(float) * width * height, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT))
             .handle,
         0, VK_WHOLE_SIZE});
  buffers_.push_back(
      {gpu.keep(gpu.upload(lightWords(), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT)).handle, 0, VK_WHOLE_SIZE});
}

void Resources::bindTo(const Pipeline& pipeline) const {
  for (uint32_t i = 0; auto [type, count] : bindings()) {
    VkWriteDescriptorSet write{
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, pipeline.set(), kFirstBinding + i, 0, count, type};
    if (i < images_.size())
      write.pImageInfo = images_[i].data();
    else
      write.pBufferInfo = &buffers_[i - images_.size()];
    vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    ++i;
  }
}
