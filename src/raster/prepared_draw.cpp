#include "raster/prepared_draw.h"

#include <atomic>
#include <bit>
#include <cmath>

#include "raster/box.h"
#include "shaderlib/formats.h"
#include "shaderlib/texel.h"

namespace rl::raster {
namespace {

using shaderlib::formatOf;

// The caller keeps the shader alive until the pass is flushed.
cpu::BoundShader bind(const CompiledShader* shader, const draw::Draw& draw) {
  return {std::shared_ptr<const CompiledShader>(std::shared_ptr<void>(), shader), draw.rootWords};
}

AttributeSource sourceOf(const draw::VertexInput& input, uint32_t location) {
  const draw::VertexAttribute& attribute = input.attributes[location];
  if (attribute.format == 0) return {.format = shaderlib::kR32Float, .location = location};
  const draw::VertexBinding& binding = input.bindings[attribute.binding];
  uint64_t end = attribute.offset + formatOf(attribute.format).layout.size;
  uint64_t count = binding.buffer.size < end ? 0
                   : binding.stride == 0     ? UINT64_MAX
                                             : (binding.buffer.size - end) / binding.stride + 1;
  return {reinterpret_cast<const uint8_t*>(binding.buffer.address + attribute.offset),
          count,
          binding.stride,
          attribute.format,
          location,
          binding.perInstance};
}

// Whether the scissor alone can cut the primitives to the viewport, so that only the guard band clips them.
bool usesGuardBand(const draw::State& state, bool hasTriangles) {
  const draw::Viewport& viewport = state.viewport;
  auto isWhole = [](float value) { return value == std::floor(value); };
  return hasTriangles && state.rasterisation.polygonMode == draw::PolygonMode::Fill &&
         std::ranges::all_of(std::array{viewport.x, viewport.y, viewport.width, viewport.height}, isWhole);
}

Box pixelsOf(const draw::Viewport& viewport) {
  auto [left, right] = std::minmax({viewport.x, viewport.x + viewport.width});
  auto [top, bottom] = std::minmax({viewport.y, viewport.y + viewport.height});
  auto limited = [](float value) { return int32_t(shaderlib::clampTo<float>(value, 0, draw::kMaxSide)); };
  return {limited(std::floor(left)), limited(std::floor(top)), limited(std::ceil(right)),
          limited(std::ceil(bottom))};
}

ViewVolume volumeOf(const draw::State& state, bool hasTriangles, const cpu::StageUse& use) {
  const draw::Viewport& viewport = state.viewport;
  ViewVolume volume{};
  float reach = usesGuardBand(state, hasTriangles) ? INFINITY : 1;
  auto setAxis = [&](uint32_t axis, float start, float size) {
    float half = size / 2, centre = start + half;
    auto [low, high] =
        std::minmax({(-kGuardBand - centre) / half, (draw::kMaxSide + kGuardBand - centre) / half});
    volume.low[axis] = std::max(low, -reach);
    volume.high[axis] = std::min(high, reach);
    volume.scale[axis] = half * kSubPixels;
    volume.offset[axis] = centre * kSubPixels;
  };
  setAxis(0, viewport.x, viewport.width);
  setAxis(1, viewport.y, viewport.height);
  volume.scale[2] = viewport.maxDepth - viewport.minDepth;
  volume.offset[2] = viewport.minDepth;
  volume.planes = (1 << kFirstClipDistance) - 1;
  if (state.rasterisation.depthClamp) volume.planes &= ~(1 << kNear | 1 << kFar);
  for (uint32_t row : use.outputs)
    if (row >= abi::kClipOutput) volume.planes |= 1 << (kFirstClipDistance + row - abi::kClipOutput);
  return volume;
}

// A step that is sure to change a stored depth. Floats near 1 have no finer one than 2^-23 that survives.
float depthResolutionOf(const draw::Attachment& depth) {
  const abi::TexelLayout& layout = formatOf(depth.format).layout;
  if (depth.address == 0 || layout.encoding == abi::Encoding::Float) return 0;
  return std::max(1.0f / shaderlib::lowMask(layout.bits[0]), 0x1p-23f);
}

ColorTarget::Mode modeOf(const draw::Blend& blend, const draw::AttachmentBlend& own, abi::Encoding encoding) {
  using enum ColorTarget::Mode;
  if (blend.logicOpEnable)
    return encoding == abi::Encoding::Float || encoding == abi::Encoding::Srgb ? Replace : Logic;
  bool changesNothing = own.color == draw::BlendEquation{} && own.alpha == draw::BlendEquation{};
  return own.enable && !changesNothing && !shaderlib::isInteger(encoding) ? Blend : Replace;
}

ColorTarget colorTargetOf(const draw::Attachment& attachment, const draw::Blend& blend, uint32_t index) {
  const draw::AttachmentBlend& own = blend.attachments[index];
  const abi::TexelLayout& layout = formatOf(attachment.format).layout;
  ColorTarget target{attachment,    4 * index, modeOf(blend, own, layout.encoding),
                     blend.logicOp, own.color, own.alpha};
  std::ranges::copy(blend.constants, target.constants);
  target.writesAll = true;
  for (uint32_t channel = 0; channel < 4; ++channel) {
    if (layout.bits[channel] == 0) continue;
    if (own.writeMask >> channel & 1)
      target.writtenBits[layout.shift[channel] / 32] |= shaderlib::lowMask(layout.bits[channel])
                                                        << layout.shift[channel] % 32;
    else
      target.writesAll = false;
  }
  return target;
}

bool readsSecondColor(const ColorTarget& target) {
  return target.mode == ColorTarget::Mode::Blend &&
         std::max({target.color.source, target.color.target, target.alpha.source, target.alpha.target}) >=
             draw::BlendFactor::SecondColor;
}

DepthStencilTests testsOf(const draw::Targets& targets, const draw::State& state) {
  DepthStencilTests tests{
      targets.depth, targets.stencil, state.depthStencil, 0, 1, state.multisample.samples};
  tests.state.depthTest &= targets.depth.address != 0;
  tests.state.boundsTest &= targets.depth.address != 0;
  tests.state.depthWrite &= tests.state.depthTest;
  tests.state.stencilTest &= targets.stencil.address != 0;
  if (state.rasterisation.depthClamp)
    std::tie(tests.minDepth, tests.maxDepth) = std::minmax(state.viewport.minDepth, state.viewport.maxDepth);
  return tests;
}

// A fragment that fails this would also fail once the fragments before it have been written.
std::optional<DepthStencilTests> forecastOf(DepthStencilTests tests) {
  draw::DepthStencil& state = tests.state;
  if (!state.depthTest || state.stencilTest || state.depthCompare == draw::CompareOp::NotEqual)
    return std::nullopt;
  state.depthWrite = state.boundsTest = false;
  return tests;
}

}  // namespace

VertexPlan::VertexPlan(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw)
    : shader(bind(draw.vertexShader, draw)),
      indices(state, draw),
      baseVertex(draw.indexSize != 0 ? draw.vertexOffset : draw.first),
      baseInstance(draw.firstInstance),
      drawIndex(draw.drawIndex),
      writesPointSize(shader.use().writes(abi::kPointSizeOutput)),
      writesLayer(targets.viewMask == 0 && shader.use().writes(abi::kLayerOutput)),
      layers(targets.layers),
      volume(volumeOf(state, indices.verticesPerPrimitive() == 3, shader.use())) {
  const cpu::StageUse& use = shader.use();
  for (uint32_t row : use.inputs)
    if (attributes.empty() || attributes.back().location != row / 4)
      attributes.push_back(sourceOf(state.vertexInput, row / 4));
  if (draw.fragmentShader) varyings = cpu::stageUseOf(*draw.fragmentShader).inputs;
  std::ranges::set_difference(varyings, use.outputs, std::back_inserter(missingOutputs));
  for (uint32_t row = abi::kPositionOutput; row < abi::kPositionOutput + 4; ++row)
    if (!use.writes(row)) missingOutputs.push_back(row);
}

ShapePlan::ShapePlan(const draw::Targets& targets, const draw::State& state, bool hasTriangles) {
  const draw::Rasterisation& own = state.rasterisation;
  mode = hasTriangles                               ? own.polygonMode
         : state.topology == draw::Topology::Points ? draw::PolygonMode::Point
                                                    : draw::PolygonMode::Line;
  lineWidth = shaderlib::clampTo(own.lineWidth, 1.0f, draw::kMaxLineWidth);
  Box scissor = intersect(boxOf(targets.area), boxOf(state.scissor));
  if (mode != draw::PolygonMode::Point) scissor = intersect(scissor, pixelsOf(state.viewport));
  polygons = {.scissor = scissor,
              .samples = state.multisample.samples,
              .keepsFront = own.cullMode == draw::CullMode::None || own.cullMode == draw::CullMode::Back,
              .keepsBack = own.cullMode == draw::CullMode::None || own.cullMode == draw::CullMode::Front,
              .frontIsClockwise = own.frontFace == draw::FrontFace::Clockwise,
              .depthOffset = {own.depthBias, depthResolutionOf(targets.depth)}};
  setup = mode == draw::PolygonMode::Fill ? polygons
                                          : SetupState{.scissor = scissor,
                                                       .samples = polygons.samples,
                                                       .makesParallelograms = true,
                                                       .keepsFront = true,
                                                       .keepsBack = true};
}

FragmentPlan::FragmentPlan(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw,
                           bool hasFourEdges)
    : coverage{state.multisample.samples, 0, hasFourEdges} {
  const draw::Multisample& multisample = state.multisample;
  for (uint32_t sample = 0; sample < multisample.samples; ++sample)
    if (multisample.sampleMask >> sample & 1) coverage.allowed |= 0xffu << abi::kBatchLanes * sample;

  const cpu::StageUse none;
  const cpu::StageUse& use = draw.fragmentShader ? cpu::stageUseOf(*draw.fragmentShader) : none;
  isPerSample = multisample.samples > 1 &&
                (use.runsPerSample || multisample.minSampleShading * multisample.samples > 1);
  writesDepth = use.writes(abi::kDepthOutput);
  writesSampleMask = use.writes(abi::kSampleMaskOutput);
  alphaToCoverage = multisample.alphaToCoverage && use.writes(kCoverageAlpha);
  planColors(targets, state, use);
  planTests(targets, state, use);
  bool hasEffect = !colors.empty() || use.hasSideEffects || writesDepth || countsLate || draw.counters;
  if (draw.fragmentShader && hasEffect) shader = bind(draw.fragmentShader, draw);
}

void FragmentPlan::planColors(const draw::Targets& targets, const draw::State& state,
                              const cpu::StageUse& use) {
  auto readColor = [&](uint32_t firstRow, bool isFloat) {
    const FixedRow opaque{firstRow + 3, isFloat ? std::bit_cast<uint32_t>(1.0f) : 1};
    for (uint32_t row = firstRow; row < opaque.row; ++row)
      if (!use.writes(row)) missingOutputs.push_back({row, 0});
    if (!use.writes(opaque.row)) missingOutputs.push_back(opaque);
    if (state.multisample.alphaToOne && isFloat) opaqueRows.push_back(opaque);
  };
  for (uint32_t index = 0; index < draw::kMaxColorAttachments; ++index) {
    const draw::Attachment& attachment = targets.colors[index];
    if (attachment.address == 0 || state.blend.attachments[index].writeMask == 0) continue;
    if (std::ranges::none_of(use.outputs, [&](uint32_t row) { return row / 4 == index; })) continue;
    colors.push_back(colorTargetOf(attachment, state.blend, index));
    readColor(4 * index, !shaderlib::isInteger(formatOf(attachment.format).layout.encoding));
    if (readsSecondColor(colors.back())) readColor(abi::kSecondColorOutput, true);
  }
}

void FragmentPlan::planTests(const draw::Targets& targets, const draw::State& state,
                             const cpu::StageUse& use) {
  DepthStencilTests tests = testsOf(targets, state);
  bool mustSeeAll = writesDepth || use.hasSideEffects;
  countsLate =
      !use.hasEarlyTests && (mustSeeAll || writesSampleMask || alphaToCoverage || use.readsAttachments);
  if (!tests.state.depthTest && !tests.state.boundsTest && !tests.state.stencilTest) return;
  (countsLate ? lateTests : earlyTests) = tests;
  if (countsLate && !mustSeeAll) earlyTests = forecastOf(tests);
}

PreparedDraw::PreparedDraw(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw)
    : vertices(targets, state, draw),
      shapes(targets, state, vertices.indices.verticesPerPrimitive() == 3),
      fragments(targets, state, draw, shapes.setup.makesParallelograms),
      counters(draw.counters),
      isRasterised(!state.rasterisation.discard && !isEmpty(shapes.setup.scissor) &&
                   fragments.coverage.allowed != 0 && state.viewport.width != 0 &&
                   state.viewport.height != 0) {}

void addTo(uint64_t& counter, uint64_t amount) {
  std::atomic_ref(counter).fetch_add(amount, std::memory_order_relaxed);
}

}  // namespace rl::raster
