// Bytes from a file, in which every offset and size may be wrong.
#pragma once

#include <cstring>
#include <string_view>
#include <vector>

#include "support/result.h"

namespace rl::dxil {

class CheckedBytes {
 public:
  // `name` is for messages, like "the root signature".
  CheckedBytes(std::string_view bytes, const char* name) : bytes_(bytes), name_(name) {}

  std::string_view all() const { return bytes_; }

  Result<std::string_view> slice(uint64_t offset, uint64_t size, std::string_view what) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset)
      return invalidInput(name_, " is truncated or inconsistent: its ", bytes_.size(), " bytes cannot hold ",
                          what, " (", size, " bytes at offset ", offset, ")");
    return bytes_.substr(offset, size);
  }

  template <class T>
  Result<T> read(uint64_t offset, std::string_view what) const {
    T value;
    std::string_view field = RL_TRY(slice(offset, sizeof value, what));
    std::memcpy(&value, field.data(), field.size());
    return value;
  }

  // Records may be longer than T, where a later version has added to them.
  template <class T>
  Result<std::vector<T>> readAll(uint64_t offset, uint32_t count, std::string_view what,
                                 uint32_t stride = sizeof(T)) const {
    if (count == 0) return std::vector<T>();
    if (stride < sizeof(T))
      return invalidInput(name_, " is inconsistent: ", what, " have only ", stride, " bytes each");
    std::string_view records = RL_TRY(slice(offset, uint64_t{count} * stride, what));
    std::vector<T> values(count);
    for (size_t i = 0; i < count; ++i) std::memcpy(&values[i], &records[i * stride], sizeof(T));
    return values;
  }

 private:
  std::string_view bytes_;
  const char* name_;
};

}  // namespace rl::dxil
