#pragma once

#include <span>

#include "abi/image.h"
#include "ir/root_signature.h"
#include "shader_file.h"

namespace rl::tool {

struct TextureDescriptor {
  abi::ImageDescriptor image;
  abi::SamplerDescriptor sampler;
};

// A root signature of the shaders' push constants and one table, which holds all their descriptors.
struct RootLayout {
  RootSignature signature;
  uint32_t tableSize = 0;
};

// An array of no stated size gets `unsizedCount` elements.
Result<RootLayout> layOutRoot(std::span<const ShaderFile> shaders, uint32_t unsizedCount);

const RootBinding* findBinding(const RootSignature& signature, const Resource& resource);

}  // namespace rl::tool
