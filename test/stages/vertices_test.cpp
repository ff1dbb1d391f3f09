#include <numeric>

#include "stages/fixture.h"

namespace rl::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

// Leaves the last batch partial at every width.
constexpr uint32_t kCount = 43;

class Vertices : public Stages {
 protected:
  static float input(uint32_t row, uint32_t vertex) { return float(row * 100 + vertex); }

  Vertices() {
    for (uint32_t vertex = 0; vertex < abi::kBlockInvocations; ++vertex) {
      vertices_->vertexIndex.words[vertex] = vertex;
      vertices_->instanceIndex.words[vertex] = 7 + vertex / 10;
      for (uint32_t row = 0; row < abi::kComponents; ++row)
        vertices_->inputs[row].words[vertex] = bitsOf(input(row, vertex));
    }
  }

  Values outputs(uint32_t vertex, std::initializer_list<uint32_t> rows) const {
    Values found;
    for (uint32_t row : rows) found.push_back(floatOf(vertexWord(row, vertex)));
    return found;
  }
};

RL_AT_EACH_WIDTH(Vertices);

TEST_P(Vertices, AttributesOfEveryShapeReachOutputsOfEveryShape) {
  cpu::StageUse use = runVertices(R"(
    layout(location = 0) in vec3 position;
    layout(location = 0, component = 3) in float weight;
    layout(location = 2) in mat2x3 matrix;
    layout(location = 26, component = 1) in float list[3];  // beyond what is pushed
    layout(location = 5) in vec4 unused;
    struct Pair { vec2 first; float second[2]; };
    layout(location = 1) out Block { Pair pair; layout(location = 9, component = 2) vec2 placed; float next; } block;
    layout(location = 31) out float chosen;
    layout(location = 20) out float written[2];
    void main() {
      gl_Position = vec4(position, weight);
      block.pair = Pair(matrix[0].xz, float[](matrix[1].x, matrix[1].y));
      block.placed = position.yx;
      block.next = block.placed.x + 1;
      chosen = list[gl_VertexIndex % 3];
      written[gl_VertexIndex % 2] = 5;
    })",
                                  kCount);
  EXPECT_THAT(use.inputs, ElementsAre(0, 1, 2, 3, 8, 10, 12, 13, 105, 109, 113));
  EXPECT_THAT(use.outputs, ElementsAre(4, 5, 8, 12, 38, 39, 40, 80, 84, 124, 128, 129, 130, 131, 132));
  EXPECT_FALSE(use.hasSideEffects);
  for (uint32_t i = 0; i < kCount; ++i) {
    auto in = [&](uint32_t row) { return input(row, i); };
    ASSERT_EQ(outputs(i, {128, 129, 130, 131, 132}), values(in(0), in(1), in(2), in(3), 1));
    ASSERT_EQ(outputs(i, {4, 5, 8, 12}), values(in(8), in(10), in(12), in(13)));
    ASSERT_EQ(outputs(i, {38, 39, 40}), values(in(1), in(0), in(1) + 1));
    ASSERT_EQ(outputs(i, {124, 80, 84}), values(in(105 + i % 3 * 4), i % 2 ? 0 : 5, i % 2 ? 5 : 0));
  }
}

TEST_P(Vertices, NarrowTypesTakeAWordAndWideOnesTwo) {
  const auto kWide = std::bit_cast<std::array<uint32_t, 2>>(1 + 0x1p-40);
  for (uint32_t i = 0; i < kCount; ++i) {
    vertices_->inputs[4].words[i] = -i;
    for (uint32_t half : {0, 1}) vertices_->inputs[12 + half].words[i] = kWide[half];
  }
  cpu::StageUse use = runVertices(R"(
    layout(location = 0) in float16_t small;
    layout(location = 1) in int16_t whole;
    layout(location = 2) in dvec3 wide;
    layout(location = 0) out float16_t halved;
    layout(location = 1) out int16_t negative;
    layout(location = 2) out uint16_t positive;
    layout(location = 3) out Block { dvec3 wide; int after; } block;
    void main() {
      halved = small / 2.0hf;
      negative = whole;
      positive = uint16_t(whole);
      block.wide = dvec3(0, 0, wide.z * 2);
      block.after = 9;
    })",
                                  kCount);
  EXPECT_THAT(use.inputs, ElementsAre(0, 4, 12, 13));
  for (uint32_t i = 0; i < kCount; ++i) {
    ASSERT_EQ(floatOf(vertexWord(0, i)), i / 2.0);
    ASSERT_EQ(vertexWord(4, i), -i);
    ASSERT_EQ(vertexWord(8, i), uint16_t(-i));
    ASSERT_EQ(std::bit_cast<double>(std::array{vertexWord(16, i), vertexWord(17, i)}), 2 + 0x1p-39);
    ASSERT_EQ(vertexWord(20, i), 9);
  }
}

TEST_P(Vertices, BuiltInsConstantsAndSideEffects) {
  vertices_->baseVertex = 11;
  vertices_->baseInstance = 12;
  vertices_->drawIndex = 13;
  vertices_->viewIndex = 14;
  rig_.push(2.5f);
  rig_.bindInput<float>(0, {3, 4});
  std::span<uint32_t> marks = rig_.bindOutput<uint32_t>(1, 64);
  cpu::StageUse use = runVertices(R"(
    #extension GL_EXT_multiview : require
    #extension GL_ARB_shader_viewport_layer_array : require
    layout(push_constant) uniform Pushed { float size; };
    layout(binding = 0) uniform Constants { vec2 planes; };
    layout(binding = 1) buffer Marks { uint marks[]; };
    layout(location = 0) out vec4 draw;
    layout(location = 1) out vec4 own;
    void main() {
      draw = vec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, gl_ViewIndex);
      own = vec4(gl_InstanceIndex, gl_SubgroupInvocationID, subgroupAdd(1), subgroupExclusiveAdd(2));
      gl_PointSize = size;
      gl_ClipDistance[1] = planes.x;
      gl_CullDistance[0] = planes.y;
      gl_Layer = gl_VertexIndex;
      marks[gl_VertexIndex] = 1;
    })",
                                  kCount);
  EXPECT_TRUE(use.hasSideEffects);
  EXPECT_FALSE(use.writes(abi::kClipOutput)) << "it stays zero";
  for (uint32_t i = 0; i < kCount; ++i) {
    ASSERT_EQ(outputs(i, {0, 1, 2, 3}), values(11, 12, 13, 14));
    ASSERT_EQ(outputs(i, {4, 5, 6, 7}), values(7 + i / 10, i % 8, i < 40 ? 8 : 3, i % 8 * 2));
    ASSERT_EQ(outputs(i, {abi::kPointSizeOutput, abi::kClipOutput + 1, abi::kCullOutput}), values(2.5, 3, 4));
    ASSERT_EQ(vertexWord(abi::kLayerOutput, i), i);
  }
  EXPECT_EQ(std::reduce(marks.begin(), marks.end()), kCount);
}

// With the product's other use, only the first shader could fuse it with the sum.
TEST_P(Vertices, InvariantOutputsDoNotDependOnOtherCode) {
  auto positions = [&](const std::string& more) {
    runVertices(R"(
      layout(location = 0) in vec2 v;
      layout(location = 0) out float other;
      invariant gl_Position;
      void main() { float product = (v.x / 7) * (v.y / 3); gl_Position = vec4(product - 50); )" +
                    more + "}",
                kCount);
    const uint32_t* words = vertices_->outputs[abi::kPositionOutput].words;
    return std::vector(words, words + kCount);
  };
  std::vector<uint32_t> alone = positions("");
  EXPECT_THAT(positions("other = product;"), ElementsAreArray(alone));
}

TEST_P(Vertices, AnOutputThatOnlyHasAnInitialiserIsWritten) {
  cpu::BoundShader shader = bind(assemble(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out
    OpDecorate %out Location 2
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %pointer = OpTypePointer Output %int
    %seven = OpConstant %int 7
    %out = OpVariable %pointer Output %seven
    %main = OpFunction %void None %function
    %start = OpLabel
    OpReturn
    OpFunctionEnd)"));
  vertices_->count = 1;
  require(runner_.run(shader, *vertices_));
  EXPECT_THAT(shader.use().outputs, ElementsAre(8));
  EXPECT_EQ(vertexWord(8, 0), 7);
}

}  // namespace
}  // namespace rl::test
