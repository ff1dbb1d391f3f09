// What the builders of all devices ask of their input and memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "bvh/input.h"
#include "support/result.h"

namespace rl::bvh {

struct Contents {
  explicit Contents(const BuildInput& input);

  bool isTop() const { return leafKind == abi::kChildInstance; }
  bool hasTriangles() const { return leafKind == abi::kChildTriangles; }

  size_t count = 0;  // of primitives
  abi::ChildKind leafKind = abi::kChildTriangles;
};

Status checkInput(const BuildInput& input);
Status checkStorage(uint64_t address, size_t size, size_t needed);
Status checkScratch(size_t size, size_t needed);
Error mismatchedUpdate();

}  // namespace rl::bvh
