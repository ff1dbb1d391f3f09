// A ray-tracing pipeline and its binding tables, from the text of its shaders.
#pragma once

#include <functional>

#include "support/rig.h"

namespace rl::test {

// A record with no shader has a handle of zeros. Records with the same text share one compilation.
struct Record {
  std::string shader;  // ray generation, miss, closest-hit or callable, by its table
  std::string anyHit;
  std::string intersection;
  std::vector<uint32_t> data;
};

struct Tables {
  Record rayGeneration;
  std::vector<Record> miss, hit, callable;
};

struct RayPipeline {
  using Compiler = std::function<Spirv(const std::string& text, Stage)>;

  // Uses the bindings made so far. Each table has the least stride that its records allow.
  RayPipeline(Rig& rig, const Tables& tables, const Compiler& compile = compileGlsl);

  std::unique_ptr<Pipeline> pipeline;
  Launch launch;  // names the tables
};

}  // namespace rl::test
