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

RL_INLINE Texel readUncompressed(const abi::TexelLayout& layout, const Pointers& address, Word position) {
  return decode(layout, loadEach(address, position, layout.size));
}

[[gnu::noinline]] inline Texel readAny(const abi::TexelLayout& layout, const Pointers& address,
                                       Word position) {
  if (layout.compression == None) return readUncompressed(layout, address, position);
  Words block =
      layout.size == 8 ? loadEach(address, position >> 4 << 3, 8) : loadEach(address, position >> 4 << 3, 16);
  Texel texel = decodeBlock(layout, block, position & 15);
  if (layout.encoding == Srgb) linearizeColor(texel);
  return texel;
}

// Calls `use` with the image's layout, and with a function from a position to its texel.
template <class Use>
RL_INLINE auto withReader(const Images& image, Use use) {
  auto common = [&](const abi::TexelLayout& layout) {
    [[clang::always_inline]] return use(layout, [&](Word position) __attribute__((always_inline)) {
      return readUncompressed(layout, image.address, position);
    });
  };
  auto other = [&](const abi::TexelLayout& layout) {
    [[clang::always_inline]] return use(
        layout, [&](Word position) { return readAny(layout, image.address, position); });
  };
  return withLayout(image.kind(), common, other);
}

RL_INLINE Texel fetchTexel(const Images& image, const Place& place) {
  return withReader(image, [&](const abi::TexelLayout& layout, auto read) {
    Location location = locate(image, layout, place);
    return swizzled(image.kind().swizzles, layout.encoding,
                    blend(location.isInside, read(location.position), zeroIn(layout)));
  });
}

RL_INLINE void writeTexel(const Images& image, const abi::TexelLayout& layout, const Place& place,
                          const Texel& texel, Mask lanes) {
  Location location = locate(image, layout, place);
  storeEach(image.address, location.position, layout.size, encode(layout, texel), lanes && location.isInside);
}

}  // namespace rl::shaderlib::inline RL_BUILD
