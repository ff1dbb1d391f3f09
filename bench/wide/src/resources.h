// What shaders/resources.glsl adds to rtcheck's bindings.
#pragma once

#include "../../rtcheck/src/pipeline.h"

VkSampler trilinearSampler(Gpu& gpu);
// With all its levels.
Image smoothTexture(Gpu& gpu, uint32_t number);

class Resources {
 public:
  static std::vector<VkDescriptorPoolSize> bindings();

  Resources(Gpu& gpu, uint32_t width, uint32_t height);

  void bindTo(const Pipeline& pipeline) const;

 private:
  Gpu& gpu_;
  std::vector<std::vector<VkDescriptorImageInfo>> images_;  // by binding
  std::vector<VkDescriptorBufferInfo> buffers_;
};
