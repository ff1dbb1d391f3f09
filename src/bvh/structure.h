// Access to the parts of a structure.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>
#include <span>

#include "abi/bvh.h"
#include "bvh/box.h"
#include "bvh/checks.h"
#include "bvh/input.h"
#include "support/result.h"

namespace rl::bvh {

inline Status checkStorage(std::span<std::byte> storage, size_t needed) {
  return checkStorage(reinterpret_cast<uintptr_t>(storage.data()), storage.size(), needed);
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

}  // namespace rl::bvh
