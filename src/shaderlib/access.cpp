// The part of access without a sampler that is inlined into shaders.
#include "shaderlib/addressing.h"
#include "shaderlib/formats.h"
#include "shaderlib/general.h"
#include "shaderlib/images.h"
#include "shaderlib/texel.h"

using namespace rl::abi;
using namespace rl::shaderlib;

namespace {

RL_INLINE bool isAsDeclared(const ImageDescriptor& image, uint32_t format) {
  return layoutOf(format).size != 0 && image.format == format;
}

// The call gets a temporary of its own, so that the shader's result does not escape.
RL_INLINE Texel fetchByCall(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                            int32_t level) {
  uint32_t result[4];
  rl_general_fetch(image, shape, x, y, z, level, result);
  return {result[0], result[1], result[2], result[3]};
}

}  // namespace

void rl_image_read(const ImageDescriptor* image, uint32_t shape, uint32_t format, int32_t x, int32_t y,
                   int32_t z, uint32_t* texel) {
  if (!isAsDeclared(*image, format)) return deliver(fetchByCall(image, shape, x, y, z, 0), texel);
  const TexelLayout& layout = layoutOf(format);
  Level texels(*image);
  Place place = placeOf(shape, x, y, z);
  deliver(texels.holds(place) ? loadTexel(layout, texels.address(place, layout.size)) : Texel{}, texel);
}

void rl_image_write(const ImageDescriptor* image, uint32_t shape, uint32_t format, int32_t x, int32_t y,
                    int32_t z, uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
  if (!isAsDeclared(*image, format)) return rl_general_write(image, shape, x, y, z, r, g, b, a);
  const TexelLayout& layout = layoutOf(format);
  Level texels(*image);
  Place place = placeOf(shape, x, y, z);
  if (texels.holds(place)) storeTexel(layout, texels.address(place, layout.size), {r, g, b, a});
}

void* rl_image_texel_address(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                             void* spare) {
  Level texels(*image);
  Place place = placeOf(shape, x, y, z);
  return image->texel.size == 4 && texels.holds(place) ? texels.address(place, 4) : spare;
}

void rl_image_fetch(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                    int32_t level, uint32_t* texel) {
  if (!(image->flags & kImageFourBytes) || !hasLevel(*image, level))
    return deliver(fetchByCall(image, shape, x, y, z, level), texel);
  Level texels(*image, level);
  Place place = placeOf(shape, x, y, z);
  deliver(texels.holds(place) ? loadFourBytes(image->flags, texels.address(place, 4)) : Texel{}, texel);
}

uint32_t rl_image_size(const ImageDescriptor* image, uint32_t shape, int32_t level, uint32_t component) {
  if (component >= dimensionsOf(shape)) return isCube(shape) ? image->layers / 6 : image->layers;
  return sideAt(pick(component == 0, image->width, pick(component == 1, image->height, image->depth)), level);
}

uint32_t rl_image_levels(const ImageDescriptor* image) { return image->levels; }
