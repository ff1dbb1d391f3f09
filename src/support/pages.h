#pragma once

#include <cstddef>
#include <memory>

#include "support/result.h"

namespace rl {

constexpr size_t kHugePageSize = 2 << 20;

// Zeroed memory from the kernel, which costs nothing until it is touched.
class Pages {
 public:
  Pages() = default;
  // Huge pages are a wish. They spare the TLB, but each is touched as a whole.
  static Result<Pages> map(size_t size, bool wantsHugePages = false);

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  struct Unmap {
    size_t size;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Unmap> mapping_;
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace rl
