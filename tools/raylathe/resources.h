// What `run` offers to shaders, and how their resources find it.
#pragma once

#include <span>
#include <vector>

#include "root_layout.h"
#include "world.h"

namespace rl::tool {

enum class Offer { Image, Frame, Scene, Vertices, Indices, Geometries, Materials, Textures };

struct Binding {
  Resource resource;
  Offer offer;
};

// RlFrame in raylathe.glsl.
struct Frame {
  Matrix cameraToWorld;  // by columns
  uint32_t width, height;
  uint32_t sampleIndex, sampleCount;
  float tanHalfFov;
};

// One for each set and binding that the shaders use.
Result<std::vector<Binding>> matchResources(std::span<const ShaderFile> shaders, bool hasScene);

// The format in which the shaders declare the output image, or 0.
uint32_t declaredImageFormat(std::span<const Binding> bindings);

struct Descriptors {
  abi::ImageDescriptor image;
  abi::BufferDescriptor frame;
  const World& world;
};

// Fills a table of descriptors, and returns the root words.
Result<std::vector<uint32_t>> bindResources(Arena& arena, const RootLayout& root,
                                            std::span<const Binding> bindings,
                                            const Descriptors& descriptors);

}  // namespace rl::tool
