// The part of a traversal slot that shaders and the traverser share.
#pragma once

#include <stdint.h>

namespace rl::abi {

// The values are Vulkan's, DXR's and OpenCL's alike.
enum RayFlag : uint32_t {
  kRayOpaque = 0x1,
  kRayNoOpaque = 0x2,
  kRayFirstHit = 0x4,
  kRaySkipClosestHit = 0x8,
  kRayCullBackFacing = 0x10,
  kRayCullFrontFacing = 0x20,
  kRayCullOpaque = 0x40,
  kRayCullNoOpaque = 0x80,
  kRaySkipTriangles = 0x100,
  kRaySkipProcedural = 0x200,
  kRayTwoStateMicromaps = 0x400,
};

// A pipeline may skip triangles or procedural geometry on all its traces. Those flags lie this many bits
// above the ray's own, where shaders do not see them.
constexpr uint32_t kPipelineFlagsShift = 16;

// What the next traversal does first.
enum Control : uint32_t {
  kControlInitial = 0,   // forgets both hits and starts at the root
  kControlInstance = 1,  // keeps the committed hit and starts one level down
  kControlCommit = 2,    // accepts the potential hit and resumes
  kControlContinue = 3,  // drops it and resumes
  kControlDone = 255,    // nothing: the traverser never sees it
};

enum CommittedStatus : uint32_t { kCommittedNothing, kCommittedTriangle, kCommittedProcedural };

// Fields of the state word.
constexpr uint32_t kStateControlMask = 0xff;
constexpr uint32_t kStateStatusShift = 8;
constexpr uint32_t kStateStatusMask = 3 << kStateStatusShift;
constexpr uint32_t kStateProceduralCandidate = 1 << 10;
constexpr uint32_t kStateFirstHit = 1 << 11;
constexpr uint32_t kStateCommittedInPotential = 1 << 12;

struct Ray {
  float origin[3];
  float tMin;
  float direction[3];
  float tMax;
};

// What shaders can ask about an instance. Matrices are three rows of four.
struct alignas(16) InstanceInfo {
  float worldToObject[12];
  uint32_t index;
  uint32_t customIndex;
  uint32_t tableOffset;
  uint32_t flags;
  float objectToWorld[12];
};

enum HitFlag : uint32_t { kHitBackFace = 1, kHitOpaque = 2 };

struct Hit {
  uint64_t instance;  // address of an InstanceInfo
  uint32_t geometry;
  uint32_t primitive;
  float t;
  float u, v;  // weights of the second and third vertex
  uint32_t flags;
};

// A shader writes the ray, the fields up to `state`, and `state`; then it stops. The traverser obeys the
// control, runs to the next candidate or to the end, and rewrites `state`: the control becomes
// kControlContinue or kControlDone, status and candidate type are refreshed, and kStateCommittedInPotential
// is cleared. When it resumes, its far limit is `committed.t` and its status the word's, whoever wrote them.
struct QueryRecord {
  Ray ray;
  uint64_t structure;  // 0 misses
  uint32_t flags;
  uint32_t mask;          // the low 8 bits count
  uint32_t waiter;        // this and `resumeSite` are the CPU scheduler's, while a query is traversed
  uint32_t tableIndices;  // of a pipeline's ray; not for the traverser
  uint32_t state;
  uint32_t resumeSite;
  Hit potential;  // valid at a candidate
  Hit committed;  // `t` is ray.tMax while there is none
  Ray objectRay;  // origin and direction in the candidate's instance
};

// A slot is a QueryRecord followed by the traverser's own state.
constexpr uint32_t kSlotAlignment = 64;
constexpr uint32_t kSlotSize = 2304;

}  // namespace rl::abi
