#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "abi/dispatch.h"
#include "support/align.h"

namespace rl::raster {

// Uninitialised memory that is all given up at once, and then used again.
class Arena {
 public:
  // Where the next allocation of at most this many will be.
  template <class T>
  T* reserve(size_t count) {
    size_t lines = linesFor(count * sizeof(T) + abi::kReadAhead);
    while (current_ < blocks_.size() && blocks_[current_].size - used_ < lines) {
      ++current_;
      used_ = 0;
    }
    if (current_ == blocks_.size()) {
      size_t size = std::max(lines, kBlockLines);
      blocks_.push_back({std::make_unique_for_overwrite<Line[]>(size), size});
    }
    return reinterpret_cast<T*>(blocks_[current_].lines.get() + used_);
  }

  template <class T>
  T* allocate(size_t count) {
    T* first = reserve<T>(count);
    used_ += linesFor(count * sizeof(T));
    return first;
  }

  void reset() { current_ = used_ = 0; }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Block {
    std::unique_ptr<Line[]> lines;
    size_t size;
  };

  static constexpr size_t kBlockLines = (2 << 20) / sizeof(Line);
  static size_t linesFor(size_t bytes) { return divideUp(bytes, sizeof(Line)); }

  std::vector<Block> blocks_;
  size_t current_ = 0, used_ = 0;
};

}  // namespace rl::raster
