#pragma once

#include <cstddef>
#include <memory>

#include "support/result.h"

namespace rl {

// Zeroed memory from the kernel, which costs nothing until it is touched.
class Pages {
 public:
  Pages() = default;
  static Result<Pages> map(size_t size);

  std::byte* data() const { return data_.get(); }
  size_t size() const { return data_ ? data_.get_deleter().size : 0; }

 private:
  struct Unmap {
    size_t size;
    void operator()(std::byte* data) const;
  };
  std::unique_ptr<std::byte, Unmap> data_;
};

}  // namespace rl
