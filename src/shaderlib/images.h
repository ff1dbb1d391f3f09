// Image access for shaders. No argument makes any of these touch memory outside the image.
//
// - `shape` is the abi::ImageShape that the shader declares, and `format` its VkFormat, or 0 if it declares
//   none. Both should be constants. The descriptor's format decides; the declared one only makes access fast.
// - Coordinates and offsets come in SPIR-V's order, with the layer last, and are padded with zeros.
// - A texel is four words: the bits of floats, or integers for an integer format.
#pragma once

#include "abi/image.h"

extern "C" {

// For storage images and texel buffers. The z of a cube is 6 * layer + face. Outside the image, reads give
// zero in the format's channels and writes are lost.
void rl_image_read(const rl::abi::ImageDescriptor* image, uint32_t shape, uint32_t format, int32_t x,
                   int32_t y, int32_t z, uint32_t* texel);
void rl_image_write(const rl::abi::ImageDescriptor* image, uint32_t shape, uint32_t format, int32_t x,
                    int32_t y, int32_t z, uint32_t r, uint32_t g, uint32_t b, uint32_t a);
// For atomics. Gives `spare` if the texel is outside the image or is not of `size` bytes.
void* rl_image_texel_address(const rl::abi::ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y,
                             int32_t z, uint32_t size, void* spare);

// For sampled images and uniform texel buffers: reads any level, and swizzles.
void rl_image_fetch(const rl::abi::ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                    int32_t level, uint32_t* texel);

// One component of the result of OpImageQuerySizeLod.
uint32_t rl_image_size(const rl::abi::ImageDescriptor* image, uint32_t shape, int32_t level,
                       uint32_t component);
uint32_t rl_image_levels(const rl::abi::ImageDescriptor* image);

// `lod` is the level before the sampler's bias and limits. If `compares` is 1, the sampler's comparison of
// `reference` replaces each texel's depth. Offsets are from -128 to 127.
void rl_image_sample(const rl::abi::ImageDescriptor* image, const rl::abi::SamplerDescriptor* sampler,
                     uint32_t shape, float x, float y, float z, float w, int32_t offsetX, int32_t offsetY,
                     int32_t offsetZ, uint32_t compares, float reference, float lod, uint32_t* texel);

// Takes the level, and any anisotropy, from the coordinate's derivatives along the screen's two axes.
void rl_image_sample_gradient(const rl::abi::ImageDescriptor* image,
                              const rl::abi::SamplerDescriptor* sampler, uint32_t shape, float x, float y,
                              float z, float w, int32_t offsetX, int32_t offsetY, int32_t offsetZ,
                              uint32_t compares, float reference, float bias, float dxX, float dxY, float dxZ,
                              float dyX, float dyY, float dyZ, uint32_t* texel);

// The result of OpImageQueryLod, and two zeros: the level that such a sample would read, and its level of
// detail before the sampler's limits.
void rl_image_lod(const rl::abi::ImageDescriptor* image, const rl::abi::SamplerDescriptor* sampler,
                  uint32_t shape, float x, float y, float z, float dxX, float dxY, float dxZ, float dyX,
                  float dyY, float dyZ, uint32_t* levels);

// One component of each of the four texels that a linear filter would read in the first level.
void rl_image_gather(const rl::abi::ImageDescriptor* image, const rl::abi::SamplerDescriptor* sampler,
                     uint32_t shape, float x, float y, float z, float w, int32_t offsetX, int32_t offsetY,
                     uint32_t compares, float reference, uint32_t component, uint32_t* texel);
}
