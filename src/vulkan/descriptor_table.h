#pragma once

#include <new>
#include <vector>

#include "abi/dispatch.h"
#include "support/pages.h"

namespace rl::vulkan {

// Null descriptors at first. A large table costs memory only where it is written.
class DescriptorTable {
 public:
  explicit DescriptorTable(size_t size) {
    constexpr size_t kLarge = 64 << 10;
    if (size < kLarge)
      small_.resize(size + abi::kReadAhead);
    else if (auto pages = Pages::map(size + abi::kReadAhead))
      large_ = std::move(*pages);
    else
      throw std::bad_alloc();
  }

  std::byte* data() { return large_.data() ? large_.data() : small_.data(); }
  const std::byte* data() const { return const_cast<DescriptorTable*>(this)->data(); }

 private:
  std::vector<std::byte> small_;
  Pages large_;
};

}  // namespace rl::vulkan
