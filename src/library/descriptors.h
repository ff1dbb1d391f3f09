// Checks a resource against a parameter, and describes it to shaders.
#pragma once

#include "abi/image.h"
#include "raylathe/argument.h"
#include "raylathe/parameter.h"

namespace raylathe {

struct TextureDescriptor {
  rl::abi::ImageDescriptor image;
  rl::abi::SamplerDescriptor sampler;
};

uint32_t descriptorSize(Parameter::Kind kind);

// Whether the resource is of a kind that such a parameter takes.
bool serves(const Resource& resource, Parameter::Kind kind);

// Gives at most `descriptorSize` bytes. The rest are zeros.
Result<Bytes> describeResource(const Device& device, const Parameter& parameter, bool isDxil,
                               const Resource& resource);

Status checkDevice(const Device& device, const Device& owner);
Result<uint64_t> addressOf(const Device& device, const Buffer& buffer, const DataType& contents);
Result<uint64_t> addressOf(const Device& device, const TopLevel& level);

// Direct3D's views start at any element, so DXIL's code takes a buffer to be aligned only to this.
constexpr uint64_t kDxilViewAlignment = 4;

Status checkStart(const BufferView& view, uint64_t alignment);

}  // namespace raylathe
