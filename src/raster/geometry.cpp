#include "raster/geometry.h"

#include <bit>
#include <cstring>

namespace rl::raster {
namespace {

// A shape's source holds the instance above the primitive.
constexpr uint32_t kPrimitiveBits = 16;
static_assert(kStretchLength < 1 << kPrimitiveBits);

uint32_t inWholeVectors(uint32_t count) { return alignUp(count, abi::kBatchLanes); }

}  // namespace

Result<std::span<const Primitive>> Geometry::process(const Job& job) {
  assembler_.assemble(job.draw->vertices.indices, job.stretch);
  const uint32_t* records = RL_TRY(shade(job));
  if (!job.draw->isRasterised) {
    addToCounters(job, 0);
    return std::span<const Primitive>();
  }
  addToCounters(job, makeShapes(job));
  return setUp(job, records);
}

Result<const uint32_t*> Geometry::shade(const Job& job) {
  const VertexPlan& plan = job.draw->vertices;
  uint32_t total = assembler_.vertexIndices().size() * job.instances, recordSize = recordSizeOf(plan);
  auto* records = arena_.allocate<uint32_t>(inWholeVectors(total) * recordSize);
  vertices_.corners.resize(inWholeVectors(total));
  block_.baseVertex = plan.baseVertex;
  block_.baseInstance = plan.baseInstance;
  block_.drawIndex = plan.drawIndex;
  block_.viewIndex = job.view;
  for (uint32_t row : plan.missingOutputs) block_.outputs[row] = {};
  for (uint32_t first = 0; first < total; first += abi::kBlockInvocations) {
    block_.count = std::min(total - first, abi::kBlockInvocations);
    numberVertices(job, first);
    for (const AttributeSource& source : plan.attributes) kernels_.fetch(source, block_);
    RL_TRY(runner_.run(plan.shader, block_));
    keepOutputs(plan, first, records + first * recordSize);
  }
  return records;
}

// Each instance has its own copy of the stretch's vertices.
void Geometry::numberVertices(const Job& job, uint32_t first) {
  std::span<const uint32_t> indices = assembler_.vertexIndices();
  uint32_t instance = job.firstInstance + first / indices.size(), place = first % indices.size();
  for (uint32_t lane = 0; lane < block_.count; ++instance, place = 0) {
    uint32_t count = std::min<uint32_t>(indices.size() - place, block_.count - lane);
    std::copy_n(&indices[place], count, block_.vertexIndex.words + lane);
    std::fill_n(block_.instanceIndex.words + lane, count, instance);
    lane += count;
  }
  for (abi::Row* row : {&block_.vertexIndex, &block_.instanceIndex})
    std::fill_n(row->words + block_.count, abi::kBatchLanes, row->words[0]);
}

void Geometry::keepOutputs(const VertexPlan& plan, uint32_t first, uint32_t* records) {
  kernels_.project(plan.volume, block_, &vertices_.corners[first], vertices_.codes + first);
  kernels_.interleave(block_, plan.varyings.data(), plan.varyings.size(), records);
  auto keep = [&](uint32_t row) {
    std::memcpy(vertices_.outputs[row - abi::kPositionOutput] + first, block_.outputs[row].words,
                block_.count * sizeof(float));
  };
  for (uint32_t axis = 0; axis < 4; ++axis) keep(abi::kPositionOutput + axis);
  const std::vector<uint32_t>& written = plan.shader.use().outputs;
  std::for_each(std::ranges::lower_bound(written, abi::kPointSizeOutput), written.end(), keep);
}

uint32_t Geometry::layerOf(uint32_t vertex) const {
  return std::bit_cast<uint32_t>(vertices_.output(abi::kLayerOutput, vertex));
}

uint32_t Geometry::makeShapes(const Job& job) {
  const VertexPlan& plan = job.draw->vertices;
  shapeMaker_.begin(*job.draw, vertices_);
  uint32_t unclipped = 0;
  for (uint32_t instance = 0; instance < job.instances; ++instance) {
    uint32_t first = instance * assembler_.vertexIndices().size(), source = instance << kPrimitiveBits;
    for (const AssembledPrimitive& primitive : assembler_.primitives()) {
      const auto& [a, b, c] = primitive.vertices;
      if (!plan.writesLayer || layerOf(first + a) < plan.layers)
        unclipped += shapeMaker_.add({first + a, first + b, first + c}, source);
      ++source;
    }
  }
  return unclipped;
}

std::span<const Primitive> Geometry::setUp(const Job& job, const uint32_t* records) {
  const VertexPlan& plan = job.draw->vertices;
  std::span<const Shape> shapes = shapeMaker_.shapes();
  auto* primitives = arena_.reserve<Primitive>(shapes.size() + 1);
  if (shapeNumbers_.size() <= shapes.size()) shapeNumbers_.resize(shapes.size() + 1);
  uint32_t count = kernels_.setUp(job.draw->shapes.setup, vertices_.corners.data(), shapes.data(),
                                  shapes.size(), primitives, shapeNumbers_.data());
  arena_.allocate<Primitive>(count);

  const uint32_t recordSize = recordSizeOf(plan), verticesEach = assembler_.vertexIndices().size();
  for (uint32_t i = 0; i < count; ++i) {
    const Shape& shape = shapes[shapeNumbers_[i]];
    uint32_t number = shape.source % (1 << kPrimitiveBits);
    uint32_t first = (shape.source >> kPrimitiveBits) * verticesEach;
    const uint32_t* vertices = assembler_.primitives()[number].vertices;
    Primitive& primitive = primitives[i];
    for (uint32_t k = 0; k < 3; ++k) primitive.vertices[k] = records + (first + vertices[k]) * recordSize;
    primitive.provoking = primitive.vertices[0];
    primitive.index = job.stretch.primitives + number;
    primitive.layer = plan.writesLayer ? layerOf(first + vertices[0]) : job.view;
    if (shape.piece != Shape::kWhole) shapeMaker_.relate(shape, primitive);
  }
  return {primitives, count};
}

void Geometry::addToCounters(const Job& job, uint32_t unclipped) const {
  draw::Counters* counters = job.draw->counters;
  if (!counters) return;
  uint32_t primitives = assembler_.primitives().size() * job.instances;
  addTo(counters->inputVertices, assembler_.inputVertices() * job.instances);
  addTo(counters->inputPrimitives, primitives);
  addTo(counters->vertexInvocations, assembler_.vertexIndices().size() * job.instances);
  addTo(counters->clippingInvocations, primitives);
  addTo(counters->clippingPrimitives, unclipped);
}

}  // namespace rl::raster
