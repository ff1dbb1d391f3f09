// Ray queries in vertex and fragment shaders.
#include <numeric>

#include "stages/fixture.h"

namespace rl::test {
namespace {

constexpr const char* kTrace = R"(
  layout(binding = 0) uniform accelerationStructureEXT scene;
  float trace(vec2 from) {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xff, vec3(from, 0), 0, vec3(0, 0, 1), 100);
    while (rayQueryProceedEXT(query)) rayQueryConfirmIntersectionEXT(query);
    return rayQueryGetIntersectionTypeEXT(query, true) != 0 ? rayQueryGetIntersectionTEXT(query, true) : -1;
  })";

// The scene is a slope that ends at x + y = 20.25, with a shelf in front of its part from y = 9 on.
double distanceAt(double x, double y) { return x + y > 20.25 ? -1 : y > 9 ? 1 : 2 + x; }
double distanceAt(Pixel p) { return distanceAt(p.x + 0.5, p.y + 0.5); }

class Rays : public Stages {
 protected:
  Rays() {
    Part slope, shelf{.flags = 0};
    slope.addTriangle({0, 0, 2}, {20.25, 0, 22.25}, {0, 20.25, 2});
    shelf.addTriangle({0, 9, 1}, {11.25, 9, 1}, {0, 20.25, 1});
    rig_.bind(0, rig_.build({{{slope, shelf}}}));
    coverage_ = [](Pixel p) { return p.index() % 5 != 0; };
  }
};

RL_AT_EACH_WIDTH(Rays);

TEST_P(Rays, FromVertices) {
  constexpr uint32_t kCount = 251;
  for (Pixel p : pixels()) {
    vertices_->inputs[0].words[p.index()] = bitsOf(p.x + 0.5f);
    vertices_->inputs[1].words[p.index()] = bitsOf(p.y + 0.5f);
    vertices_->vertexIndex.words[p.index()] = p.index();
  }
  for (bool crossesLanes : {false, true}) {
    runVertices(kTrace + std::string(R"(
      layout(location = 0) in vec2 from;
      layout(location = 0) out vec3 result;
      void main() { result.x = trace(from); result.y = from.x + gl_VertexIndex; result.z = )") +
                    (crossesLanes ? "subgroupShuffleXor(result.x, 1); }" : "0; }"),
                kCount);
    for (int i = 0; i + 1 < int(kCount); ++i) {
      Pixel p{i % kSide, i / kSide};
      ASSERT_NEAR(floatOf(vertexWord(0, i)), distanceAt(p), 1e-4);
      ASSERT_EQ(floatOf(vertexWord(1, i)), p.x + 0.5 + i);
      ASSERT_NEAR(floatOf(vertexWord(2, i)), crossesLanes ? distanceAt({p.x ^ 1, p.y}) : 0, 1e-4);
    }
  }
}

TEST_P(Rays, FragmentsKeepTheirInputsWhenRegrouped) {
  rig_.bindInput<float>(1, {3});
  cpu::StageUse use = shade(kTrace + std::string(R"(
    layout(binding = 1) uniform Constants { float scale; };
    layout(location = 0) in float smoothly;
    layout(location = 1) flat in float constant;
    void main() {
      float t = trace(gl_FragCoord.xy);
      if (t < 0) discard;
      emit(t); emit(scale * smoothly); emit(constant); emit(dFdx(gl_FragCoord.x * scale)); emit(gl_PrimitiveID);
      emit(interpolateAtOffset(smoothly, vec2(t == 1 ? 0.25 : 0, 0)));
      emit(trace(gl_FragCoord.yx));
    })"));
  EXPECT_FALSE(use.hasSideEffects);
  for (Pixel p : pixels())
    if (coverage_(p)) ASSERT_EQ(fragmentWord(abi::kSampleMaskOutput, p) != 0, distanceAt(p) > 0);
  expectEmitted(
      [](Pixel p) {
        double t = distanceAt(p);
        if (t < 0) return Values();
        return values(t, 3 * interpolated(p, 0), vertexOutput(p.triangle(), 1, 4), 3, 10 + p.triangle(),
                      interpolated(p.triangle(), 0, p.x + (t == 1 ? 0.75 : 0.5), p.y + 0.5),
                      distanceAt({p.y, p.x}));
      },
      1e-4);
}

TEST_P(Rays, OneRunnerServesBlocksOfAnySizeFromSeveralDraws) {
  const Spirv code = compileGlsl(kTrace + std::string(R"(
    layout(push_constant) uniform Pushed { float y; };
    void main() { gl_Position.x = trace(vec2(gl_VertexIndex % 16 + 0.5, y)); })"),
                                 Stage::Vertex);
  std::vector<cpu::BoundShader> draws;
  for (float y : {0.5f, 10.5f}) {
    rig_.push(y);
    draws.push_back(bind(code));
  }
  for (uint32_t first = 0; auto [draw, count] : {std::pair{0, 3}, {0, 256}, {0, 20}, {1, 9}, {0, 40}}) {
    vertices_ = std::make_unique<abi::VertexBlock>(count);
    std::iota(vertices_->vertexIndex.words, vertices_->vertexIndex.words + count, ++first);
    require(runner_.run(draws[draw], *vertices_));
    for (int i = 0; i < count; ++i)
      ASSERT_NEAR(floatOf(vertexWord(abi::kPositionOutput, i)), distanceAt({int(first + i) % 16, 10 * draw}),
                  1e-4);
  }
}

TEST_P(Rays, HelpersTraceIfADerivativeNeedsTheResult) {
  shade(kTrace + std::string(R"(
    void main() {
      float t = trace(gl_FragCoord.xy);
      emit(t); emit(dFdx(t)); emit(dFdy(t));
    })"));
  expectEmitted(
      [](Pixel p) {
        return values(distanceAt(p), distanceAt({p.x | 1, p.y}) - distanceAt({p.x & -2, p.y}),
                      distanceAt({p.x, p.y | 1}) - distanceAt({p.x, p.y & -2}));
      },
      1e-4);
}

}  // namespace
}  // namespace rl::test
