// What is inlined into shaders: access in a known format, and the calls for everything else.
#include "shaderlib/images.h"

#include "shaderlib/general.h"
#include "shaderlib/gradients.h"
#include "shaderlib/texel_access.h"

using namespace rl::abi;
using namespace rl::shaderlib;

namespace {

RL_INLINE Place placeOf(uint32_t shape, uint32_t x, uint32_t y, uint32_t z, uint32_t level = 0) {
  if (dimensionsOf(shape) == 1) return {x, 0, 0, isArray(shape) ? y : 0, level};
  if (shape == k3D) return {x, y, z, 0, level};
  return {x, y, 0, shape == k2D ? 0 : z, level};
}

RL_INLINE bool isAsDeclared(const ImageDescriptor& image, uint32_t format) {
  const TexelLayout& layout = formatOf(format).layout;
  return layout.size != 0 && layout.compression == None && image.kind.format == FormatIndex::placeOf(format);
}

// Word by word, so that a shader's result can live in registers.
RL_INLINE void deliver(const Texel& texel, uint32_t* result) {
  for (uint32_t i = 0; i < 4; ++i) result[i] = texel.channel[i];
}

RL_INLINE Texel texelOf(TexelVector vector) { return {vector.x, vector.y, vector.z, vector.w}; }

RL_INLINE Texel fetchByCall(const ImageDescriptor* image, const Place& at) {
  return texelOf(rl_general_fetch(image, at.x, at.y, at.z, at.layer, at.level));
}

// Zeros outside the image, with no branch.
RL_INLINE Words loadAt(const ImageDescriptor* descriptor, const TexelLayout& layout, const Place& place) {
  Images image(everyLane(descriptor));
  Location location = locate(image, layout, place);
  Words words = loadEach(image.address, location.position, layout.size);
  for (uint32_t& word : words.word) word = pick(location.isInside, word, 0u);
  return words;
}

RL_INLINE uint32_t optionsOf(uint32_t shape, uint32_t compares, uint32_t component = 0) {
  return __builtin_bit_cast(uint32_t, SampleOptions{shape, compares, component});
}

// Cubes take no offsets.
RL_INLINE uint32_t offsetsOf(uint32_t shape, uint32_t x, uint32_t y, uint32_t z) {
  uint32_t mask = lowMask(kOffsetBits);
  uint32_t offsets = (x & mask) | (y & mask) << kOffsetBits | (z & mask) << 2 * kOffsetBits;
  return isCube(shape) ? 0 : offsets & lowMask(dimensionsOf(shape) * kOffsetBits);
}

}  // namespace

void rl_image_read(const ImageDescriptor* image, uint32_t shape, uint32_t format, int32_t x, int32_t y,
                   int32_t z, uint32_t* texel) {
  const TexelLayout& layout = formatOf(format).layout;
  Place place = placeOf(shape, x, y, z);
  deliver(
      isAsDeclared(*image, format) ? decode(layout, loadAt(image, layout, place)) : fetchByCall(image, place),
      texel);
}

void rl_image_write(const ImageDescriptor* image, uint32_t shape, uint32_t format, int32_t x, int32_t y,
                    int32_t z, uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
  Place at = placeOf(shape, x, y, z);
  if (!isAsDeclared(*image, format)) return rl_general_write(image, at.x, at.y, at.z, at.layer, r, g, b, a);
  writeTexel(Images(everyLane(image)), formatOf(format).layout, at, {r, g, b, a}, true);
}

void* rl_image_texel_address(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                             uint32_t size, void* spare) {
  const TexelLayout& layout = formatOf(image->kind).layout;
  if (layout.size != size || layout.compression != None) return spare;
  Location location =
      locate(Images(everyLane(image)), {.size = static_cast<uint8_t>(size)}, placeOf(shape, x, y, z));
  return location.isInside ? reinterpret_cast<uint8_t*>(image->address) + location.position : spare;
}

void rl_image_fetch(const ImageDescriptor* image, uint32_t shape, int32_t x, int32_t y, int32_t z,
                    int32_t level, uint32_t* texel) {
  Place place = placeOf(shape, x, y, z, level);
  // Filters fetch dozens of texels for each pixel, from frames in these two formats.
  auto has = [&](uint32_t format) { return isAsDeclared(*image, format) && image->kind.swizzles == 0; };
  const TexelLayout &halves = formatOf(kRgba16Float).layout, &floats = formatOf(kRgba32Float).layout;
  if (has(kRgba32Float)) return deliver(decode(floats, loadAt(image, floats, place)), texel);
  if (has(kRgba16Float)) return deliver(decode(halves, loadAt(image, halves, place)), texel);
  uint32_t flags = image->kind.flags;
  deliver(flags & kImageFourBytes ? decodeFourBytes(flags, loadAt(image, {.size = 4}, place).word[0])
                                  : fetchByCall(image, place),
          texel);
}

uint32_t rl_image_size(const ImageDescriptor* image, uint32_t shape, int32_t level, uint32_t component) {
  if (component >= dimensionsOf(shape)) return isCube(shape) ? image->layers / 6 : image->layers;
  uint32_t side = pick(component == 0, image->width, pick(component == 1, image->height, image->depth));
  return atMost(sideAt(side, level), side);  // 0 for a null image
}

uint32_t rl_image_levels(const ImageDescriptor* image) { return image->levels; }

void rl_image_sample(const ImageDescriptor* image, const SamplerDescriptor* sampler, uint32_t shape, float x,
                     float y, float z, float w, int32_t offsetX, int32_t offsetY, int32_t offsetZ,
                     uint32_t compares, float reference, float lod, uint32_t* texel) {
  deliver(texelOf(rl_general_sample(image, sampler, optionsOf(shape, compares),
                                    offsetsOf(shape, offsetX, offsetY, offsetZ), x, y, z, w, lod, reference)),
          texel);
}

void rl_image_sample_gradient(const ImageDescriptor* image, const SamplerDescriptor* sampler, uint32_t shape,
                              float x, float y, float z, float w, int32_t offsetX, int32_t offsetY,
                              int32_t offsetZ, uint32_t compares, float reference, float bias, float dxX,
                              float dxY, float dxZ, float dyX, float dyY, float dyZ, uint32_t* texel) {
  deliver(texelOf(rl_general_sample_gradient(image, sampler, optionsOf(shape, compares),
                                             offsetsOf(shape, offsetX, offsetY, offsetZ), x, y, z, w, bias,
                                             reference, dxX, dxY, dxZ, dyX, dyY, dyZ)),
          texel);
}

void rl_image_lod(const ImageDescriptor* image, const SamplerDescriptor* sampler, uint32_t shape, float x,
                  float y, float z, float dxX, float dxY, float dxZ, float dyX, float dyY, float dyZ,
                  uint32_t* levels) {
  Probes probes = probesFor(Images(everyLane(image)), shape, {x, y, z}, {dxX, dxY, dxZ}, {dyX, dyY, dyZ},
                            sampler->state.extraProbes + 1);
  float lod = probes.lod + sampler->lodBias;
  float level = clampTo(clampTo(lod, sampler->minLod, sampler->maxLod), 0.0f, toReal(image->levels) - 1);
  if (!sampler->state.mipmapLinear) level = -floorOf(-level - 0.5f) - 1;
  deliver(image->levels ? Texel{bitsOf(level), bitsOf(lod)} : Texel{}, levels);
}

void rl_image_gather(const ImageDescriptor* image, const SamplerDescriptor* sampler, uint32_t shape, float x,
                     float y, float z, float w, int32_t offsetX, int32_t offsetY, uint32_t compares,
                     float reference, uint32_t component, uint32_t* texel) {
  deliver(texelOf(rl_general_gather(image, sampler, optionsOf(shape, compares, component),
                                    offsetsOf(shape, offsetX, offsetY, 0), x, y, z, w, 0, reference)),
          texel);
}
