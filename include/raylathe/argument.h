// What a launch gives to parameters.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "raylathe/buffer.h"
#include "raylathe/image.h"
#include "raylathe/structures.h"

namespace raylathe {

// It is converted to the type that a shader declares. It is an error to give a floating-point number for an
// integer, or any number that is out of range.
struct Number {
  template <class T>
    requires std::is_arithmetic_v<T>
  Number(T number) {
    using Widest = std::conditional_t<std::is_floating_point_v<T>, double,
                                      std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>>;
    value = static_cast<Widest>(number);
  }

  std::variant<int64_t, uint64_t, double> value;
};

// A value that is already laid out as the shader declares it.
using Bytes = std::vector<std::byte>;

template <class T>
  requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T> && !std::ranges::view<T>)
Bytes bytesOf(const T& value) {
  std::span bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

// For a kernel's pointer to local memory.
struct LocalMemory {
  uint64_t size = 0;  // in bytes
};

// Part of a buffer, in bytes. It serves wherever a shader takes a Buffer through a descriptor.
struct BufferView {
  Buffer buffer;
  Format format = Format::Unknown;  // of its elements, for DXIL's typed buffers
  uint64_t offset = 0;
  uint64_t size = UINT64_MAX;          // is cut off at the buffer's end
  std::optional<Buffer> counter = {};  // for DXIL's structured buffers: its first four bytes count
};

// A gap in an array or a heap. It reads as zero, drops writes and misses rays.
struct NullResource {};

using Resource =
    std::variant<Buffer, Image, Sampler, Texture, TopLevel, BottomLevel, BufferView, NullResource>;

// A resource, a number, a list of either, bytes, or local memory. A list of numbers fills a vector, a matrix
// (by columns), an array or a structure, and leaves out any padding.
struct Argument {
  Argument() = default;  // counts as missing
  template <std::convertible_to<Resource> T>
  Argument(const T& resource) : content(std::vector<Resource>{resource}) {}
  template <std::convertible_to<Number> T>
  Argument(T number) : content(std::vector<Number>{number}) {}
  template <std::ranges::forward_range List>
    requires std::convertible_to<std::ranges::range_value_t<List>, Resource>
  Argument(const List& resources)
      : content(std::vector<Resource>(std::begin(resources), std::end(resources))) {}
  template <std::ranges::forward_range List>
    requires(std::convertible_to<std::ranges::range_value_t<List>, Number> &&
             !std::same_as<std::ranges::range_value_t<List>, char>)
  Argument(const List& numbers) : content(std::vector<Number>(std::begin(numbers), std::end(numbers))) {}
  Argument(std::initializer_list<Number> numbers) : content(std::vector<Number>(numbers)) {}
  Argument(std::initializer_list<Resource> resources) : content(std::vector<Resource>(resources)) {}
  Argument(Bytes bytes) : content(std::move(bytes)) {}
  Argument(LocalMemory memory) : content(memory) {}

  std::variant<std::monostate, std::vector<Resource>, std::vector<Number>, Bytes, LocalMemory> content;
};

// By any of each parameter's names.
using Arguments = std::map<std::string, Argument, std::less<>>;

}  // namespace raylathe
