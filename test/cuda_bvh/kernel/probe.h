// A kernel that plays the shader's part, with a fixed policy.
#pragma once

#include "abi/query.h"
#include "cuda/structures/kernel/kernel.h"

namespace rl::test {

// The entry point that a probe uses.
enum class Form : uint32_t { Stopping, Calling };

enum class Policy : uint32_t {
  Ignore,
  CommitSome,  // the triangles that isWanted names
  CommitAll,   // boxes at kBoxDistance
  Terminate,
};

constexpr float kBoxDistance = 2;

constexpr bool isWanted(uint32_t geometry, uint32_t primitive) { return (geometry + primitive) % 3 == 0; }

// With the instance's index in place of its address.
struct Sighting {
  abi::Hit hit;
  uint32_t procedural;
  uint32_t customIndex;
  abi::Ray objectRay;
};

struct Probe {
  abi::Ray ray;
  uint32_t flags, mask;
  uint32_t candidateCount, status;
  Sighting committed;
};

struct ProbeLaunch {
  uint64_t structure;
  Probe* probes;
  Sighting* candidates;  // `capacity` for each probe
  uint32_t count, capacity;
  Form form;
  Policy policy;
};

RL_KERNEL void rl_run_probes(ProbeLaunch launch);

}  // namespace rl::test
