// What a build reads. Every address is one that the builder can read: for a GPU, a device address.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "bvh/geometry.h"

namespace rl::bvh {

// Turns a reference other than 0 into the address of a bottom level's storage. Several threads may call it at
// once. Where it is empty, references are addresses.
using ReferenceResolver = std::function<uint64_t(uint64_t)>;

struct Instances {
  const void* data = nullptr;
  bool arrayOfPointers = false;  // of 64 bits each, instead of packed instances
  ReferenceResolver resolve;
};

// Triangle p has entry `base + indices[p]` of a micromap, or `base + p` without indices. The indices -1 to -4
// give a whole triangle one abi::MicroState, in their order. Only the CPU's builder takes these.
struct MicromapUse {
  const void* micromap = nullptr;  // from bvh/micromap.h
  const void* indices = nullptr;
  IndexType indexType = IndexType::None;
  size_t stride = 0;
  uint32_t base = 0;
  uint64_t stateBytes = 0;  // at least those of the entries in use
};

struct Geometry {
  std::variant<Triangles, Boxes, Instances> data;
  uint32_t count = 0;  // of triangles, boxes or instances
  uint32_t flags = 0;
  std::optional<MicromapUse> micromap;
};

enum class Level { Bottom, Top };

// A bottom level has only triangle geometries or only box geometries. A top level has one geometry of
// instances.
struct BuildInput {
  Level level = Level::Bottom;
  std::vector<Geometry> geometries;
  uint32_t flags = 0;
};

}  // namespace rl::bvh
