// Sampling of any view with any sampler, after Vulkan's chapter "Image Operations".
#include "shaderlib/cube.h"
#include "shaderlib/formats.h"
#include "shaderlib/general.h"
#include "shaderlib/plain_sampling.h"

using namespace rl::abi;
using namespace rl::shaderlib;

namespace {

RL_INLINE int32_t modulo(int32_t value, int32_t divisor) { return (value % divisor + divisor) % divisor; }

RL_INLINE int32_t mirror(int32_t value) { return value < 0 ? ~value : value; }

// Leaves a border texel outside the image.
RL_INLINE int32_t wrap(int32_t index, int32_t side, AddressMode mode) {
  if (index >= 0 && index < side) return index;
  switch (mode) {
    case kRepeat:
      return modulo(index, side);
    case kMirroredRepeat:
      return side - 1 - mirror(modulo(index, 2 * side) - side);
    case kClampToEdge:
      return clampTo(index, 0, side - 1);
    case kMirrorClampToEdge:
      return atMost(mirror(index), side - 1);
    default:
      return index;
  }
}

// Drops whole periods, which would not fit in fixed point.
RL_INLINE float reduce(float coordinate, AddressMode mode) {
  if (mode == kRepeat) return fractionOf(coordinate);
  return mode == kMirroredRepeat ? 2 * fractionOf(0.5f * coordinate) : coordinate;
}

// A tap without weight is not read: an infinite texel there would turn the sum into NaN.
struct AnyTexels {
  const TexelLayout& layout;

  RL_INLINE uint32_t size() const { return layout.size; }
  RL_INLINE void add(Texel& sum, float weight, const uint8_t* address) const {
    if (weight > 0) accumulate(sum, weight, loadTexel(layout, address));
  }
};

// The texels that a filter reads in one level. Bit n of a tap's number chooses the second along axis n.
struct Footprint {
  Level texels;
  bool linear;
  Pair pairs[3];
};

class Source {
 public:
  RL_INLINE Source(const ImageDescriptor& image, const SamplerDescriptor& sampler, uint32_t shape,
                   const float (&coordinate)[4], const int32_t (&offset)[3])
      : image_(image), sampler_(sampler), dimensions_(dimensionsOf(shape)), cube_(isCube(shape)) {
    if (cube_) {
      aimAtCube({coordinate[0], coordinate[1], coordinate[2]});
      if (isArray(shape)) layer_ = 6 * layerAt(coordinate[3], atLeast(image.layers / 6, 1u));
      return;
    }
    for (uint32_t axis = 0; axis < dimensions_; ++axis) {
      coordinate_[axis] = reduce(coordinate[axis], sampler.addressMode[axis]);
      offset_[axis] = clampTo(offset[axis], -kFarOffset, kFarOffset);
    }
    if (isArray(shape)) layer_ = layerAt(coordinate[dimensions_], image.layers);
  }

  RL_INLINE Footprint footprint(uint32_t level, bool linear) const {
    Footprint result{Level(image_, level), linear, {}};
    for (uint32_t axis = 0; axis < dimensions_; ++axis) {
      uint32_t scale = sampler_.flags & kSamplerUnnormalized && !cube_ ? 1 : result.texels.side[axis];
      result.pairs[axis] = texelsAt(coordinate_[axis], scale, linear);
      result.pairs[axis].first += offset_[axis];
    }
    return result;
  }

  RL_INLINE Texel read(const Footprint& footprint, uint32_t tap) const {
    int32_t index[3];
    for (uint32_t axis = 0; axis < 3; ++axis)
      index[axis] = footprint.pairs[axis].first + static_cast<int32_t>(tap >> axis & 1);
    if (cube_) return readCube(footprint, index[0], index[1]);
    auto along = [&](uint32_t axis) -> uint32_t {
      return wrap(index[axis], static_cast<int32_t>(footprint.texels.side[axis]), sampler_.addressMode[axis]);
    };
    return texelOrBorder(footprint.texels, {along(0), along(1), along(2), layer_});
  }

  RL_INLINE Texel filter(uint32_t level, bool linear) const {
    Footprint around = footprint(level, linear);
    Texel sum{};
    for (uint32_t tap = 0; tap < (linear ? 1u << dimensions_ : 1); ++tap) {
      float weight = 1;
      for (uint32_t axis = 0; axis < 3; ++axis) weight *= around.pairs[axis].weight((tap >> axis & 1) != 0);
      if (weight > 0) accumulate(sum, weight, read(around, tap));
    }
    return sum;
  }

 private:
  static constexpr int32_t kFarOffset = 1 << 20;

  RL_INLINE void aimAtCube(const Direction& direction) {
    face_ = faceOf(direction);
    FaceVector v = ontoFace(face_, direction);
    coordinate_[0] = clampTo(fused(v.s / v.outward, 0.5f, 0.5f), 0.0f, 1.0f);
    coordinate_[1] = clampTo(fused(v.t / v.outward, 0.5f, 0.5f), 0.0f, 1.0f);
  }

  RL_INLINE Texel texelOrBorder(const Level& texels, const Place& place) const {
    const TexelLayout& layout = image_.texel;
    if (texels.holds(place)) return loadTexel(layout, texels.address(place, layout.size));
    Texel border;
    for (uint32_t i = 0; i < 4; ++i)
      border.channel[i] = layout.bits[i] != 0 ? sampler_.border[i] : defaultChannel(layout.encoding, i);
    return border;
  }

  // Beyond a corner there is no texel, and the mean of the three that meet there stands in.
  RL_INLINE Texel readCube(const Footprint& footprint, int32_t x, int32_t y) const {
    auto side = static_cast<int32_t>(footprint.texels.side[0]);
    int32_t innerX = clampTo(x, 0, side - 1), innerY = clampTo(y, 0, side - 1);
    Place places[3] = {{static_cast<uint32_t>(innerX), static_cast<uint32_t>(innerY), 0, face_}};
    uint32_t last = 0;
    if (footprint.linear && x != innerX) places[++last] = acrossEdge(face_, x, innerY, side);
    if (footprint.linear && y != innerY) places[++last] = acrossEdge(face_, innerX, y, side);
    bool corner = last == 2 && !isInteger(image_.texel.encoding);

    Texel mean{};
#pragma clang loop unroll(disable)
    for (uint32_t i = corner ? 0 : last; i <= last; ++i) {
      places[i].layer += layer_;
      Texel texel = texelOrBorder(footprint.texels, places[i]);
      if (!corner) return texel;
      accumulate(mean, 1.0f / 3, texel);
    }
    return mean;
  }

  const ImageDescriptor& image_;
  const SamplerDescriptor& sampler_;
  uint32_t dimensions_;
  bool cube_;
  float coordinate_[3] = {};
  int32_t offset_[3] = {};
  uint32_t layer_ = 0;
  uint32_t face_ = 0;
};

}  // namespace

RL_GENERAL void rl_general_sample(const ImageDescriptor* image, const SamplerDescriptor* sampler,
                                  uint32_t shape, float x, float y, float z, float w, float lod,
                                  int32_t offsetX, int32_t offsetY, int32_t offsetZ, uint32_t* texel) {
  if (image->levels == 0) return deliver({}, texel);
  bool integer = isInteger(image->texel.encoding);
  uint32_t flags = integer ? 0 : sampler->flags;  // integers are never blended
  Filtering filtering = filteringFor(*sampler, flags, image->levels, lod);
  Texel result;
  if (isPlain(flags, shape, offsetX, offsetY)) {
    result = withLayout(*image, [&](const TexelLayout& layout) {
      return blendLevels(PlainSource(*image, AnyTexels{layout}, flags, shape, x, y, z), filtering);
    });
  } else {
    Source source(*image, *sampler, shape, {x, y, z, w}, {offsetX, offsetY, offsetZ});
    result = integer ? source.read(source.footprint(filtering.levels.first, false), 0)
                     : blendLevels(source, filtering);
  }
  deliver(swizzled(*image, result), texel);
}

RL_GENERAL void rl_general_gather(const ImageDescriptor* image, const SamplerDescriptor* sampler,
                                  uint32_t shape, float x, float y, float z, float w, uint32_t component,
                                  int32_t offsetX, int32_t offsetY, uint32_t* texel) {
  if (image->levels == 0) return deliver({}, texel);
  Source source(*image, *sampler, shape, {x, y, z, w}, {offsetX, offsetY, 0});
  Footprint around = source.footprint(0, true);
  const uint32_t taps[] = {2, 3, 1, 0};
#pragma clang loop unroll(disable)
  for (uint32_t i = 0; i < 4; ++i)
    texel[i] = swizzled(*image, source.read(around, taps[i])).channel[component & 3];
}
