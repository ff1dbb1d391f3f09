#include "cpu/scheduler/pushed_block.h"

#include <algorithm>

namespace rl::cpu {

PushedBlock::PushedBlock(std::span<const abi::PushedWord> words) : size_(words.size()) {
  for (const abi::PushedWord& word : words) {
    if (groups_.empty() || groups_.back().buffer != word.buffer) groups_.push_back({word.buffer});
    Group& group = groups_.back();
    group.reach = std::max(group.reach, uint64_t(word.offset) + word.extent);
    group.offsets.push_back(word.offset);
    group.extents.push_back(word.extent);
  }
}

void PushedBlock::gather(const uint32_t* rootWords, uint32_t* end) const {
  for (const auto& [buffer, reach, offsets, extents] : groups_) {
    const abi::PushedSource source(buffer, rootWords);
    if (source.holds(reach)) [[likely]] {
      for (uint32_t offset : offsets) *--end = source.at(offset);
    } else {
      for (size_t i = 0; i < offsets.size(); ++i) *--end = source.read(offsets[i], extents[i]);
    }
  }
}

}  // namespace rl::cpu
