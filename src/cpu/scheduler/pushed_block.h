// A shader's pushed words, arranged so that gathering costs a small dispatch little.
#pragma once

#include <span>
#include <vector>

#include "abi/push.h"

namespace rl::cpu {

class PushedBlock {
 public:
  // Quickest if each buffer's words are together.
  explicit PushedBlock(std::span<const abi::PushedWord> words);

  size_t size() const { return size_; }

  // Word i goes to end[-1 - i].
  void gather(const uint32_t* rootWords, uint32_t* end) const;

 private:
  // Successive words of one buffer.
  struct Group {
    abi::PushedBuffer buffer;
    uint64_t reach = 0;  // a buffer of this size holds them all
    std::vector<uint32_t> offsets, extents;
  };

  size_t size_;
  std::vector<Group> groups_;
};

}  // namespace rl::cpu
