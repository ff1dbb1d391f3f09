#pragma once

#include <cstdint>
#include <vector>

#include "raylathe/data_type.h"
#include "raylathe/device.h"

namespace raylathe {

// Memory of a device. Sizes and offsets are in bytes.
class RAYLATHE_API Buffer : public Handle<struct BufferState> {
 public:
  using Handle::Handle;

  // Full of zeros.
  static Result<Buffer> create(const Device& device, uint64_t size);

  // For a buffer of which little is written. On the CPU only those pages take memory, but each costs more
  // time.
  static Result<Buffer> createSparse(const Device& device, uint64_t size);

  // On the CPU, a kernel that runs on past the end of this buffer faults, and damages no other memory. Linux
  // allows a process about 30,000 such buffers.
  static Result<Buffer> createGuarded(const Device& device, uint64_t size);

  // A buffer that is made from numbers wider than a byte remembers their type, and a launch refuses it for a
  // parameter that holds numbers of another.
  template <PlainRange Values>
  static Result<Buffer> create(const Device& device, const Values& values) {
    using T = std::ranges::range_value_t<Values>;
    DataType numbers;
    if (std::is_arithmetic_v<T> && sizeof(T) > 1) {
      numbers.size = sizeof(T);
      numbers.kind = std::is_floating_point_v<T> ? DataType::Kind::Float
                     : std::is_signed_v<T>       ? DataType::Kind::Signed
                                                 : DataType::Kind::Unsigned;
    }
    return createFrom(device, std::as_bytes(std::span(values)), numbers);
  }

  uint64_t size() const;

  // For pointers in a shader's data. It does not keep the buffer alive.
  uint64_t address() const;

  template <PlainRange Values>
  Status write(const Values& values, uint64_t offset = 0) {
    return writeBytes(std::as_bytes(std::span(values)), offset);
  }

  // Fills `values`.
  template <PlainRange Values>
  Status readInto(Values&& values, uint64_t offset = 0) const {
    return readBytes(std::as_writable_bytes(std::span(values)), offset);
  }

  // The whole buffer, whose size must be a multiple of T's.
  template <class T>
  Result<std::vector<T>> read() const {
    if (size() % sizeof(T) != 0)
      return Error{ErrorKind::InvalidInput, "a buffer of " + std::to_string(size()) +
                                                " bytes does not divide into values of " +
                                                std::to_string(sizeof(T))};
    std::vector<T> values(size() / sizeof(T));
    if (Status done = readInto(values); !done) return done.error();
    return values;
  }

 private:
  static Result<Buffer> createFrom(const Device& device, std::span<const std::byte> bytes,
                                   const DataType& numbers);
  Status writeBytes(std::span<const std::byte> bytes, uint64_t offset);
  Status readBytes(std::span<std::byte> bytes, uint64_t offset) const;
};

}  // namespace raylathe
