// Reads and writes the texels of images of any one kind.
#pragma once

#include "shaderlib/addressing.h"
#include "shaderlib/bc6h.h"
#include "shaderlib/bc7.h"
#include "shaderlib/formats.h"

namespace rl::shaderlib::inline RL_BUILD {

RL_INLINE Texel decodeBlock(const abi::TexelLayout& layout, const Words& block, Word number) {
  const Word* word = block.word;
  bool isSigned = layout.encoding == abi::Encoding::Snorm;
  Texel texel = zeroIn(layout);
  switch (layout.compression) {
    case Bc1:
      texel = decodeColorBlock(word[0], word[1], number, true);
      if (layout.bits[3] == 0) texel.channel[3] = bitsOf(1.0f);
      return texel;
    case Bc2:
    case Bc3:
      texel = decodeColorBlock(word[2], word[3], number, false);
      texel.channel[3] = layout.compression == Bc2 ? decodeExplicitAlpha(word[0], word[1], number)
                                                   : decodeRamp(word[0], word[1], number, false);
      return texel;
    case Bc5:
      texel.channel[1] = decodeRamp(word[2], word[3], number, isSigned);
      [[fallthrough]];
    case Bc4:
      texel.channel[0] = decodeRamp(word[0], word[1], number, isSigned);
      return texel;
    case Bc7:
      return decodeBc7(block, number);
    default:
      return Bc6Block(block, layout.compression == Bc6Signed).decode(number);
  }
}

RL_INLINE Texel readTexel(const abi::TexelLayout& layout, const Pointers& address, Word position) {
  if (layout.compression == None) return decode(layout, loadEach(address, position, layout.size));
  Word offset = position >> 4 << 3;
  Words block = layout.size == 8 ? loadEach(address, offset, 8) : loadEach(address, offset, 16);
  Texel texel = decodeBlock(layout, block, position & 15);
  if (layout.encoding == Srgb) linearizeColor(texel);
  return texel;
}

// For a layout that is not a constant.
[[gnu::noinline]] inline Texel readByCall(const abi::TexelLayout& layout, const Pointers& address,
                                          Word position) {
  return readTexel(layout, address, position);
}

RL_INLINE Texel fetchTexel(const Images& image, const Place& place) {
  return withLayout(image.kind(), [&](const abi::TexelLayout& layout, bool isConstant) {
    Location location = locate(image, layout, place);
    Texel texel = isConstant ? readTexel(layout, image.address, location.position)
                             : copyOf(readByCall(layout, Pointers(image.address), location.position));
    if (any(!location.isInside)) texel = blend(location.isInside, texel, zeroIn(layout));
    return swizzled(image.kind().swizzles, layout.encoding, texel);
  });
}

RL_INLINE void writeTexel(const Images& image, const abi::TexelLayout& layout, const Place& place,
                          const Texel& texel, Mask lanes) {
  Location location = locate(image, layout, place);
  storeEach(image.address, location.position, layout.size, encode(layout, texel), lanes && location.isInside);
}

}  // namespace rl::shaderlib::inline RL_BUILD
