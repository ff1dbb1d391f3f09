// Loads and stores the texels under the two quads of a batch.
#pragma once

#include "raster/wide/vectors.h"

namespace rl::raster::inline RL_BUILD {

class BatchTexels {
 public:
  // `lanes` are the live ones. If `isRagged`, no others are touched.
  RL_INLINE BatchTexels(const draw::Attachment& attachment, uint32_t size, const abi::FragmentBatch& batch,
                        uint32_t sample, uint32_t lanes, bool isRagged)
      : size_(size), lanes_(lanes), isRagged_(isRagged) {
    auto* plane =
        reinterpret_cast<uint8_t*>(attachment.address + batch.primitive->layer * attachment.layerPitch +
                                   sample * attachment.samplePitch);
    RL_UNROLL for (uint32_t quad = 0; quad < 2; ++quad) {
      pairs_[2 * quad] =
          plane + uint32_t(batch.y[quad]) * attachment.rowPitch + uint32_t(batch.x[quad]) * size_t{size};
      pairs_[2 * quad + 1] = pairs_[2 * quad] + attachment.rowPitch;
    }
  }

  RL_INLINE Words read() const {
    return withSize(size_, [&]<uint32_t Size>() {
      if (isRagged_) [[unlikely]] {
        alignas(sizeof(Word)) uint8_t row[kLanes * Size] = {};
        copyLanes(pairs_[0], pairs_[1], pairs_[2], pairs_[3], Size, lanes_, row, false);
        return readPairs<Size>([&](uint32_t pair) { return row + 2 * pair * Size; });
      }
      return readPairs<Size>([&](uint32_t pair) { return pairs_[pair]; });
    });
  }

  // Lanes that are not live must hold what was read.
  RL_INLINE void write(const Words& words) const {
    withSize(size_, [&]<uint32_t Size>() {
      if (isRagged_) [[unlikely]] {
        uint8_t row[kLanes * Size];
        packRow<Size>(words, row);
        return copyLanes(pairs_[0], pairs_[1], pairs_[2], pairs_[3], Size, lanes_, row, true);
      }
      uint8_t row[kLanes * Size];
      packRow<Size>(words, row);
      // Backwards, since an empty second quad lies on the first.
      RL_UNROLL for (uint32_t pair = 4; pair-- > 0;)
        __builtin_memcpy(pairs_[pair], row + 2 * pair * Size, 2 * Size);
    });
  }

 private:
  template <uint32_t Size>
  RL_INLINE static Words readPairs(auto addressOf) {
    if constexpr (Size > 4) {
      return loadLanes<Size>([&](uint32_t lane) { return addressOf(lane / 2) + lane % 2 * Size; });
    } else {
      using One = std::conditional_t<Size == 1, uint8_t, std::conditional_t<Size == 2, uint16_t, uint32_t>>;
      using Two = std::conditional_t<Size == 1, uint16_t, std::conditional_t<Size == 2, uint32_t, uint64_t>>;
      Vector<Two, 4> pairs;
      RL_UNROLL for (uint32_t pair = 0; pair < 4; ++pair)
        pairs[pair] = load<Two>(addressOf(pair));
      return {__builtin_convertvector(__builtin_bit_cast(Vector<One>, pairs), Word)};
    }
  }

  // Takes the pairs one by one, so that the usual path can keep them in registers.
  [[gnu::noinline]] static void copyLanes(uint8_t* first, uint8_t* second, uint8_t* third, uint8_t* fourth,
                                          uint32_t size, uint32_t lanes, uint8_t* row, bool isWrite) {
    uint8_t* pairs[] = {first, second, third, fourth};
    for (; lanes != 0; lanes &= lanes - 1) {
      uint32_t lane = __builtin_ctz(lanes);
      uint8_t *texel = pairs[lane / 2] + lane % 2 * size, *copy = row + lane * size;
      __builtin_memcpy(isWrite ? texel : copy, isWrite ? copy : texel, size);
    }
  }

  uint8_t* pairs_[4];  // of texels that lie side by side
  uint32_t size_, lanes_;
  bool isRagged_;
};

}  // namespace rl::raster::inline RL_BUILD
