// A draw with every decision made that depends only on its state and its shaders.
#pragma once

#include <optional>
#include <vector>

#include "cpu/scheduler/stage_runner.h"
#include "raster/assembly.h"
#include "raster/records.h"

namespace rl::raster {

struct VertexPlan {
  VertexPlan(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw);

  cpu::BoundShader shader;
  IndexStream indices;
  uint32_t baseVertex, baseInstance, drawIndex;
  std::vector<AttributeSource> attributes;
  std::span<const uint32_t> varyings;    // the rows that the fragment shader reads
  std::vector<uint32_t> missingOutputs;  // rows that are read, and that the shader does not write
  bool writesPointSize, writesLayer;
  uint32_t layers;
  ViewVolume volume;
};

struct ShapePlan {
  ShapePlan(const draw::Targets& targets, const draw::State& state, bool hasTriangles);

  draw::PolygonMode mode;  // also Line for lines, and Point for points
  float lineWidth;
  SetupState polygons;  // how the draw's triangles are culled and biased, in any mode
  SetupState setup;     // of the shapes; those of lines and points are neither culled nor biased
};

// The row that alpha-to-coverage reads: the alpha of the first colour.
constexpr uint32_t kCoverageAlpha = 3;

// A row of a fragment shader's outputs that holds one value.
struct FixedRow {
  uint32_t row, bits;
};

struct FragmentPlan {
  FragmentPlan(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw,
               bool hasFourEdges);

  std::optional<cpu::BoundShader> shader;  // none if it would have no effect
  CoverageState coverage;
  bool isPerSample = false;
  bool writesDepth = false, writesSampleMask = false, alphaToCoverage = false;
  // With both, the first only spares the shader fragments that are sure to fail the second.
  std::optional<DepthStencilTests> earlyTests, lateTests;
  bool countsLate = false;
  std::vector<ColorTarget> colors;
  std::vector<FixedRow> missingOutputs;
  std::vector<FixedRow> opaqueRows;  // for alpha-to-one

 private:
  void planColors(const draw::Targets& targets, const draw::State& state, const cpu::StageUse& use);
  void planTests(const draw::Targets& targets, const draw::State& state, const cpu::StageUse& use);
};

struct PreparedDraw {
  PreparedDraw(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw);

  VertexPlan vertices;
  ShapePlan shapes;
  FragmentPlan fragments;
  draw::Counters* counters;
  bool isRasterised;  // false if no sample can be covered
};

// Threads may add to one counter at once.
void addTo(uint64_t& counter, uint64_t amount);

}  // namespace rl::raster
