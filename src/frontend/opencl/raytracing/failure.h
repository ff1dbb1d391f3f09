// Why a kernel's ray queries make its launch fail.
#pragma once

#include <stdint.h>

namespace rl::opencl {

enum class Failure : uint32_t { None, TooManyLevels, ForwardWithoutCandidate, NoVertices, TooManyQueries };

// A function that takes a Failure, and returns.
constexpr const char* kFailFunction = "raylathe.fail";

constexpr const char* explain(Failure failure) {
  switch (failure) {
    case Failure::TooManyLevels:
      return "a ray was forwarded past the limit of 8 levels";
    case Failure::ForwardWithoutCandidate:
      return "a ray was forwarded from a query that has no potential hit";
    case Failure::NoVertices:
      return "the vertices of a hit were read, but its structure was not built to serve kernels";
    default:
      return "one call of intel_ray_query_init began more than 8 queries without intel_ray_query_abandon";
  }
}

}  // namespace rl::opencl
