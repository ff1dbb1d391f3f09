// How a shader or a kernel declares its data.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace raylathe {

// How a shader addresses an image. Flat ones have one or two dimensions, and perhaps layers.
enum class ImageForm { Unknown, Flat, Volume, Cube };

struct DataMember;

// Vectors are arrays, and matrices are arrays of columns.
struct DataType {
  enum class Kind { Opaque, Signed, Unsigned, Float, Array, Struct };

  Kind kind = Kind::Opaque;         // of an opaque type, only the size may be known
  uint64_t size = 0;                // in bytes, without an array of no stated length
  uint32_t count = 0;               // of an array's elements; 0 if they run to the end of the buffer
  uint32_t stride = 0;              // from one element of an array to the next
  std::vector<DataMember> members;  // of a struct; an array has one, its element
};

struct DataMember {
  std::string name;  // may be empty
  uint64_t offset = 0;
  DataType type;
};

}  // namespace raylathe
