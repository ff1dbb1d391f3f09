// Access to the parts of a structure.
#pragma once

#include <cstddef>
#include <span>

#include "abi/bvh.h"
#include "bvh/box.h"
#include "bvh/input.h"
#include "support/result.h"

namespace rl::bvh {

inline Status checkStorage(std::span<std::byte> storage, size_t needed) {
  if (reinterpret_cast<uintptr_t>(storage.data()) % alignof(abi::StructureHeader) != 0)
    return invalidInput("an acceleration structure's storage is not aligned to ",
                        alignof(abi::StructureHeader), " bytes");
  if (storage.size() < needed)
    return invalidInput("an acceleration structure needs ", needed, " bytes of storage and has ",
                        storage.size());
  return {};
}

inline const abi::StructureHeader& headerOf(const std::byte* structure) {
  return *reinterpret_cast<const abi::StructureHeader*>(structure);
}

inline std::byte* bodyOf(std::byte* structure) { return structure + sizeof(abi::StructureHeader); }
inline const std::byte* bodyOf(const std::byte* structure) {
  return structure + sizeof(abi::StructureHeader);
}

template <class Part>
Part& partAt(std::byte* body, abi::Child child) {
  return *reinterpret_cast<Part*>(body + abi::offsetOf(child));
}

template <class Part>
const Part& partAt(const std::byte* body, abi::Child child) {
  return *reinterpret_cast<const Part*>(body + abi::offsetOf(child));
}

inline Box boundsOf(const abi::StructureHeader& header) {
  return {loadXyz(header.lower), loadXyz(header.upper)};
}

inline Box boundsOf(const abi::Node& node, uint32_t lane) {
  auto side = [&](uint32_t i) {
    return Float4{node.planes[0][i][lane], node.planes[1][i][lane], node.planes[2][i][lane], 0};
  };
  return {side(0), side(1)};
}

inline uint64_t resolveReference(const ReferenceResolver& resolve, uint64_t reference) {
  return reference && resolve ? resolve(reference) : reference;
}

// Adds abi::kBoxMargin, for rounding errors in numbers as large as the box's and as
// `magnitude`. An infinite side widens only itself.
inline Box withMargin(const Box& box, Float4 magnitude = 0) {
  if (box.isEmpty()) return {};
  auto finiteSize = [](Float4 v) { return abs(v) < INFINITY ? abs(v) : Float4(0); };
  Float4 largest = max(finiteSize(magnitude), max(finiteSize(box.lower), finiteSize(box.upper)));
  float margin = largestOfXyz(largest) * abi::kBoxMargin;
  return {box.lower - margin, box.upper + margin};
}

}  // namespace rl::bvh
