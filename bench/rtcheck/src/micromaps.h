// Bakes the alpha test of shaders/common.glsl into opacity micromaps that change no result.
#pragma once

#include <list>

#include "gpu.h"
#include "scene.h"

class Micromaps {
 public:
  // Gives each alpha-tested geometry an extension, which lasts as long as this object.
  Micromaps(Gpu& gpu, Scene& scene, uint32_t level);

 private:
  struct Attachment {
    VkMicromapUsageEXT usage;
    VkAccelerationStructureTrianglesOpacityMicromapEXT info;
  };

  std::list<Attachment> attachments_;
};
