// Plays the shader's part in the traversal protocol.
#pragma once

#include <cmath>
#include <compare>
#include <functional>
#include <optional>
#include <ostream>
#include <vector>

#include "abi/query.h"
#include "cpu/traversal/traversal.h"
#include "support/scene.h"

namespace rl::test {

struct Query {
  abi::Ray ray;
  uint32_t flags = 0;
  uint32_t mask = 0xff;
};

struct Name {
  uint32_t instance, geometry, primitive;

  auto operator<=>(const Name&) const = default;
};

// A hit without the address in it.
struct Found {
  Name name;
  float t, u, v;
  uint32_t flags;
  bool procedural;

  bool operator==(const Found&) const = default;
};

struct Outcome {
  std::vector<Found> candidates;
  std::optional<Found> committed;

  bool operator==(const Outcome&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Name& name);
std::ostream& operator<<(std::ostream& stream, const Found& found);

// Sees each candidate, may change the record, and returns whether to commit.
using Shader = std::function<bool(size_t query, const Found& candidate, abi::QueryRecord& record)>;

inline bool ignoreAll(size_t, const Found&, abi::QueryRecord&) { return false; }

std::vector<cpu::InstructionSet> availableSets();

struct TraceOptions {
  Shader shader = ignoreAll;
  cpu::InstructionSet set = availableSets().back();
  size_t slots = 200;  // a slot whose ray has ended takes the next query
  std::optional<uint64_t> shuffleSeed;
};

std::vector<Outcome> trace(uint64_t structure, const std::vector<Query>& queries,
                           const TraceOptions& options = {});

inline Outcome traceOne(const BuiltScene& scene, const Query& query, const Shader& shader = ignoreAll) {
  return trace(scene.address(), {query}, {.shader = shader, .slots = 1})[0];
}

inline abi::Ray rayFrom(const Point& origin, const Point& direction, float tMin = 0, float tMax = INFINITY) {
  return {{origin[0], origin[1], origin[2]}, tMin, {direction[0], direction[1], direction[2]}, tMax};
}

inline abi::Ray rayAlongZ(float x = 0, float y = 0) { return rayFrom({x, y, 0}, {0, 0, 1}); }

// A triangle around (x, 0, z), whose front rayAlongZ(x) sees.
inline Part wallAt(float z, float x = 0, uint32_t flags = abi::kGeometryOpaque) {
  return {{{x - 1, -1, z}, {x, 1, z}, {x + 1, -1, z}}, {0, 1, 2}, {}, flags};
}

inline Part boxBetween(const Point& lower, const Point& upper) { return {.boxes = {{lower, upper}}}; }

inline bool areIdentical(const GuardedMemory& a, const GuardedMemory& b) {
  size_t size = bvh::currentSize(a.data());
  return size == bvh::currentSize(b.data()) && std::memcmp(a.data(), b.data(), size) == 0;
}

// In order of name.
std::vector<Name> namesOf(const std::vector<Found>& hits);

// Random rays with random flags. The second half come from cameras: runs with one origin and similar
// directions.
std::vector<Query> randomQueries(uint32_t seed, size_t count);

}  // namespace rl::test
