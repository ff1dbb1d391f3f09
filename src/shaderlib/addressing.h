// Where the texels of an image are.
#pragma once

#include <stddef.h>

#include "abi/image.h"
#include "shaderlib/lane_memory.h"

namespace rl::shaderlib::inline RL_BUILD {

RL_INLINE bool isCube(uint32_t shape) { return shape == abi::kCube || shape == abi::kCubeArray; }

RL_INLINE bool isArray(uint32_t shape) { return shape >= abi::k1DArray; }

// Of one layer.
RL_INLINE uint32_t dimensionsOf(uint32_t shape) {
  if (shape == abi::k1D || shape == abi::k1DArray) return 1;
  return shape == abi::k3D ? 3 : 2;
}

RL_INLINE Word sideAt(Word side, Word level) { return atLeast(side >> (level & 31), 1u); }

// The image of each lane.
class Images {
  using Descriptor = abi::ImageDescriptor;

 public:
  RL_INLINE Images(const Pointers& descriptors, const Lanes& lanes = {}) : descriptors_(descriptors, lanes) {
    Words head = descriptors_.load(offsetof(Descriptor, kind), 16);
    address = descriptors_.loadAddress();
    kindBits = head.word[0];
    width = head.word[1];
    height = head.word[2];
    levels = head.word[3];
  }

  // That of the first lane.
  RL_INLINE abi::ImageKind kind() const { return static_cast<const Descriptor*>(descriptors_.first())->kind; }

  RL_INLINE Word depth() const { return descriptors_.load(offsetof(Descriptor, depth), 4).word[0]; }
  RL_INLINE Word layers() const { return descriptors_.load(offsetof(Descriptor, layers), 4).word[0]; }
  RL_INLINE Word layerPitch() const { return descriptors_.load(offsetof(Descriptor, layerPitch), 4).word[0]; }
  RL_INLINE Word levelOffset(Word level) const {
    return descriptors_.loadWordAt(uint32_t{offsetof(Descriptor, levelOffset)} + 4 * level);
  }

  Pointers address;
  Word kindBits, width, height, levels;

 private:
  Objects descriptors_;
};

// One level of each lane's image, which must have it.
//
// A texel's *position* is the sum of a part for each axis. It is the texel's offset in bytes; in a compressed
// image, it is twice that of its block, plus the texel's number there.
class Level {
 public:
  RL_INLINE Level(const Images& image, const abi::TexelLayout& layout, Word level)
      : width(image.width),
        height(image.height),
        shift_(layout.compression == abi::Compression::None ? 0 : 2),
        unit_(uint32_t{layout.size} << shift_ / 2) {
    if (any(level != 0)) {
      width = sideAt(width, level);
      height = sideAt(height, level);
      start = ofBytes(image.levelOffset(level));
    }
    rowPitch_ = blocksIn(width) * unit_;
  }

  RL_INLINE Word column(Word x) const { return (x >> shift_) * unit_ + (x & withinBlock()); }
  RL_INLINE Word row(Word y) const { return (y >> shift_) * rowPitch_ + ((y & withinBlock()) << 2); }
  RL_INLINE Word slice(Word z) const { return z * blocksIn(height) * rowPitch_; }
  RL_INLINE Word ofBytes(Word offset) const { return offset << shift_ / 2; }

  Word width, height;
  Word start = 0;  // the position of the level in its layer

 private:
  RL_INLINE uint32_t withinBlock() const { return (1u << shift_) - 1; }
  RL_INLINE Word blocksIn(Word side) const { return (side + withinBlock()) >> shift_; }

  uint32_t shift_, unit_;
  Word rowPitch_;
};

struct Place {
  Word x, y, z, layer, level;
};

struct Location {
  Mask isInside;
  Word position;  // 0 outside the image
};

// The image is not null, so a coordinate that is a constant 0 costs nothing.
RL_INLINE Location locate(const Images& image, const abi::TexelLayout& layout, const Place& place) {
  Mask isInside = place.level <= image.levels - 1;
  Level level(image, layout, pick(isInside, place.level, 0u));
  isInside &= place.x < level.width;
  isInside &= place.y <= level.height - 1;
  Word position = level.start + level.row(place.y) + level.column(place.x);
  if (any((place.z | place.layer) != 0)) {
    isInside &= place.z < sideAt(image.depth(), place.level);
    isInside &= place.layer < image.layers();
    position += level.slice(place.z) + level.ofBytes(place.layer * image.layerPitch());
  }
  return {isInside, pick(isInside, position, 0u)};
}

}  // namespace rl::shaderlib::inline RL_BUILD
