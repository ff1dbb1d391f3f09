// What a shader or a kernel takes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "raylathe/data_type.h"
#include "raylathe/image.h"

namespace raylathe {

struct Parameter {
  enum class Kind {
    Value,          // a push constant, root constants, or what a kernel takes by value
    UniformBuffer,  // takes a Buffer, or a value
    StorageBuffer,
    Pointer,  // a kernel's: takes a Buffer or, if it points to nothing in particular, a TopLevel
    LocalMemory,
    StorageImage,
    SampledImage,
    Sampler,
    Texture,
    TopLevel,
    TypedBuffer,  // DXIL's: takes a BufferView with a format, or a Buffer of the declared elements
    Heap,         // DXIL's: takes a list of resources of any kinds
  };

  // An argument may go by any of them. A resource has the names of its variable and its block, that of its
  // only member if the variable has none, and lastly its bindingName or registerName.
  std::vector<std::string> names;
  Kind kind = Kind::Value;
  uint32_t count = 1;  // of an array of resources; 0 if it has no stated length
  // Of the value or the buffer. A pointer's is an array. A reference is a uint64 whose member is what it
  // refers to.
  DataType type;
  Format format = Format::Unknown;      // that a storage image or a typed buffer declares
  ImageForm form = ImageForm::Unknown;  // that an image declares
  std::string description;              // for people: "global const float4* origins"
  // Of an image: a format whose numbers are of the type that the shader reads and writes.
  Format usualFormat = Format::Unknown;

  RAYLATHE_API bool isNamed(std::string_view name) const;
};

// "2:5" for set 2, binding 5.
RAYLATHE_API std::string bindingName(uint32_t set, uint32_t binding);

// An argument of this name stands for all of a shader's push constants.
constexpr const char* kPushConstants = "push_constant";

// The descriptions, each indented on a new line.
RAYLATHE_API std::string describe(std::span<const Parameter> parameters);

// "float32[3]", "{uint32 id, float32 weight}"
RAYLATHE_API std::string describe(const DataType& type);

// Each number in a value of the type, in order, with its offset from the start. Fails if a part is opaque or
// of no stated length, or if there are more than a million.
RAYLATHE_API Result<std::vector<DataMember>> numbersIn(const DataType& type);

}  // namespace raylathe
