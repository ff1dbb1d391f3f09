// The routines behind those of images.h, for all that is not inlined into a shader at once.
//
// On the CPU they stay calls, which cost a shader next to no compile time, and a batch calls their wide twins
// (see wide/routines.h). A GPU links their bitcode last of all. Every form gives the same bits.
#pragma once

#include "abi/image.h"

namespace rl::shaderlib {

// Every target returns this in the same way as its own C++ compiler would.
using TexelVector [[clang::ext_vector_type(4)]] = uint32_t;

// Passed as a word, which is the same in every lane.
struct SampleOptions {
  uint32_t shape : 3;
  uint32_t compares : 1;
  uint32_t component : 2;  // of a gather
  uint32_t padding : 26;
};

// Of each of the three signed offsets in a word.
constexpr uint32_t kOffsetBits = 8;

}  // namespace rl::shaderlib

extern "C" {

[[gnu::pure]] rl::shaderlib::TexelVector rl_general_fetch(const rl::abi::ImageDescriptor* image, uint32_t x,
                                                          uint32_t y, uint32_t z, uint32_t layer,
                                                          uint32_t level);
void rl_general_write(const rl::abi::ImageDescriptor* image, uint32_t x, uint32_t y, uint32_t z,
                      uint32_t layer, uint32_t r, uint32_t g, uint32_t b, uint32_t a);
[[gnu::pure]] rl::shaderlib::TexelVector rl_general_sample(const rl::abi::ImageDescriptor* image,
                                                           const rl::abi::SamplerDescriptor* sampler,
                                                           uint32_t options, uint32_t offsets, float x,
                                                           float y, float z, float w, float lod,
                                                           float reference);
[[gnu::pure]] rl::shaderlib::TexelVector rl_general_sample_gradient(
    const rl::abi::ImageDescriptor* image, const rl::abi::SamplerDescriptor* sampler, uint32_t options,
    uint32_t offsets, float x, float y, float z, float w, float bias, float reference, float dxX, float dxY,
    float dxZ, float dyX, float dyY, float dyZ);
// Has no use for `lod`.
[[gnu::pure]] rl::shaderlib::TexelVector rl_general_gather(const rl::abi::ImageDescriptor* image,
                                                           const rl::abi::SamplerDescriptor* sampler,
                                                           uint32_t options, uint32_t offsets, float x,
                                                           float y, float z, float w, float lod,
                                                           float reference);
}
