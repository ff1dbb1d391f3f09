// What one invocation did with rays, and three ways to show it.
#pragma once

#include <array>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "abi/ray_log.h"
#include "abi/stage.h"

namespace rl::debug {

// A payload or callable data at one moment.
struct Payload {
  std::string type;  // as from ir::encodeFields; empty if only the size is known
  std::string bytes;

  bool operator==(const Payload&) const = default;
};

struct RayNode {
  enum class Kind { Shader, Trace, Query, Call, Candidate, Report };

  Kind kind = Kind::Shader;
  std::string file;  // empty without debug information
  uint32_t line = 0;

  Stage stage = Stage::Compute;  // this and the name are a shader's
  std::string name;
  std::optional<uint64_t> record;  // a shader's, or the index of a call

  std::optional<abi::LoggedRay> ray;
  // What a ray ended with, or what a candidate, any-hit or intersection shader is about.
  std::optional<abi::LoggedHit> hit;
  std::optional<float> t;  // reported or generated for a box
  std::optional<uint32_t> hitKind;
  std::string verdict;
  std::optional<Payload> before, after;

  std::list<RayNode> children;
};

struct RayTree {
  std::array<uint32_t, 3> id{};
  uint64_t run = 0;
  bool isComplete = false;
  RayNode root;
};

std::string toText(const RayTree& tree);

// One line.
std::string toJson(const RayTree& tree);

// A line for each ray. `vertices` counts those that the file has so far.
std::string toObj(const RayTree& tree, uint64_t& vertices);

}  // namespace rl::debug
