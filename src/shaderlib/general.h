// The routines behind those of images.h, for every case that is not inlined. Where both apply, they give the
// same bits.
#pragma once

#include "abi/image.h"

extern "C" {

void rl_general_fetch(const rl::abi::ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                      int32_t level, uint32_t* texel);
void rl_general_write(const rl::abi::ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                      uint32_t r, uint32_t g, uint32_t b, uint32_t a);
void rl_general_sample(const rl::abi::ImageDescriptor* image, const rl::abi::SamplerDescriptor* sampler,
                       uint32_t shape, float x, float y, float z, float w, float lod, int32_t offsetX,
                       int32_t offsetY, int32_t offsetZ, uint32_t* texel);
void rl_general_gather(const rl::abi::ImageDescriptor* image, const rl::abi::SamplerDescriptor* sampler,
                       uint32_t shape, float x, float y, float z, float w, uint32_t component,
                       int32_t offsetX, int32_t offsetY, uint32_t* texel);
}
