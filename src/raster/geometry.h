// Takes a job from its indices to primitives that are ready to be painted.
#pragma once

#include "raster/arena.h"
#include "raster/job.h"
#include "raster/kernels.h"
#include "raster/shapes.h"

namespace rl::raster {

// One for each thread.
class Geometry {
 public:
  Geometry(const Kernels& kernels, cpu::StageRunner& runner, Arena& arena)
      : kernels_(kernels), runner_(runner), arena_(arena) {}

  Result<std::span<const Primitive>> process(const Job& job);

  // In words.
  static uint32_t recordSizeOf(const VertexPlan& plan) { return alignUp<uint32_t>(plan.varyings.size(), 4); }

 private:
  // Gives the records of the vertices.
  Result<const uint32_t*> shade(const Job& job);
  void numberVertices(const Job& job, uint32_t first);
  void keepOutputs(const VertexPlan& plan, uint32_t first, uint32_t* records);
  // Gives the number of primitives that clipping leaves.
  uint32_t makeShapes(const Job& job);
  std::span<const Primitive> setUp(const Job& job, const uint32_t* records);
  uint32_t layerOf(uint32_t vertex) const;
  void addToCounters(const Job& job, uint32_t unclipped) const;

  const Kernels& kernels_;
  cpu::StageRunner& runner_;
  Arena& arena_;
  Assembler assembler_;
  ShapeMaker shapeMaker_;
  std::vector<uint32_t> shapeNumbers_;
  ShadedVertices vertices_;
  abi::VertexBlock block_;
};

}  // namespace rl::raster
