// Access to an image of any format without a sampler.
#include "shaderlib/addressing.h"
#include "shaderlib/formats.h"
#include "shaderlib/general.h"
#include "shaderlib/texel.h"

using namespace rl::abi;
using namespace rl::shaderlib;

RL_GENERAL void rl_general_fetch(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y,
                                 int32_t z, int32_t level, uint32_t* texel) {
  deliver({}, texel);
  if (!hasLevel(*image, level)) return;
  Level texels(*image, level);
  Place place = placeOf(shape, x, y, z);
  if (!texels.holds(place)) return;
  auto load = [&](const TexelLayout& layout) {
    return loadTexel(layout, texels.address(place, layout.size));
  };
  deliver(swizzled(*image, withLayout(*image, load)), texel);
}

RL_GENERAL void rl_general_write(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y,
                                 int32_t z, uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
  Level texels(*image);
  Place place = placeOf(shape, x, y, z);
  if (!texels.holds(place)) return;
  withLayout(*image, [&](const TexelLayout& layout) {
    storeTexel(layout, texels.address(place, layout.size), {r, g, b, a});
  });
}
