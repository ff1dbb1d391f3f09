// Indices, topologies, instances and vertex fetch.
#include <cstring>

#include "raster/canvas.h"

namespace rl::test {
namespace {

using enum draw::Topology;

// By the specification's "Primitive Topologies".
void appendList(draw::Topology topology, const std::vector<Vertex>& v, std::vector<Vertex>& list) {
  for (size_t i = 0, n = v.size(); i < n; ++i) {
    if (topology == Points) list.push_back(v[i]);
    if (topology == Lines && 2 * i + 1 < n) list.insert(list.end(), {v[2 * i], v[2 * i + 1]});
    if (topology == LineStrip && i + 1 < n) list.insert(list.end(), {v[i], v[i + 1]});
    if (topology == Triangles && 3 * i + 2 < n)
      list.insert(list.end(), {v[3 * i], v[3 * i + 1], v[3 * i + 2]});
    if (topology == TriangleStrip && i + 2 < n)
      list.insert(list.end(), {v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]});
    if (topology == TriangleFan && i + 2 < n) list.insert(list.end(), {v[i + 1], v[i + 2], v[0]});
  }
}

// Its picture depends on the order, winding and provoking vertex of every primitive.
struct Ledger : Canvas {
  explicit Ledger(draw::Topology topology) {
    using enum draw::BlendFactor;
    targets.colors[0] = picture.attachment();
    state.topology = topology;
    state.rasterisation.cullMode = draw::CullMode::Back;
    state.blend.attachments[0] = {true, {One, One, draw::BlendOp::Subtract}, {One, One}};
  }

  Plane picture{kRgba32Float};
};

TEST(Assembly, GivesThePrimitivesOfEachTopology) {
  forEachSeed(36, [](uint32_t seed) {
    Dice dice(seed);
    auto topology = draw::Topology(seed % 6);
    std::vector<Vertex> vertices(300);
    for (Vertex& vertex : vertices) vertex = {at(dice.real(120, 136), dice.real(26, 38)), dice.color()};

    Ledger actual(topology), expected(topology == LineStrip ? Lines : std::min(topology, Triangles));
    actual.state.primitiveRestart = seed / 6 % 3 != 0;
    draw::Draw draw{.count = uint32_t(dice.oneOf({50, 3073, 7000})),
                    .first = 5,
                    .instances = dice.oneOf({1u, 3u}),
                    .indexSize = dice.oneOf({1u, 2u, 4u}),
                    .vertexOffset = 20};
    std::vector<uint8_t> indices((draw.first + draw.count) * draw.indexSize);
    draw.indices = {uint64_t(indices.data()), indices.size()};
    std::vector<Vertex> strip, list;
    int stripLength = dice.oneOf({3, 2500});
    for (uint32_t i = 0; i < draw.count; ++i) {
      uint32_t index =
          actual.state.primitiveRestart && dice.between(0, stripLength) == 0 ? ~0u : dice.between(0, 250);
      std::memcpy(&indices[(draw.first + i) * draw.indexSize], &index, draw.indexSize);
      index == ~0u ? appendList(topology, std::exchange(strip, {}), list)
                   : strip.push_back(vertices[index + 20]);
    }
    appendList(topology, strip, list);

    actual.draw(vertices, draw);
    actual.finish();
    for (uint32_t i = 0; i < draw.instances; ++i) expected.draw(list);
    expected.finish();
    EXPECT_TRUE(actual.picture.bytes == expected.picture.bytes);
    size_t each = topology == Points ? 1 : topology <= LineStrip ? 2 : 3;
    EXPECT_EQ(actual.counters.inputPrimitives, draw.instances * list.size() / each);
  });
}

TEST(Assembly, ShadesASharedVertexOnce) {
  std::vector<uint16_t> indices(600);
  for (int i = 0; i < 600; ++i) indices[i] = i % 7;
  Canvas canvas;
  canvas.draw(std::vector<Vertex>(7),
              {.count = 600, .indexSize = 2, .indices = {uint64_t(indices.data()), 1200}});
  canvas.finish();
  EXPECT_EQ(canvas.counters.inputVertices, 600);
  EXPECT_EQ(canvas.counters.vertexInvocations, 7);
}

// Shows the attribute at location 3 of each vertex in the pixel (vertex, instance).
struct Table : Canvas {
  Table() {
    vertexShader = R"(
      layout(location = 3) in vec4 value;
      layout(location = 0) out vec4 color;
      void main() {
        gl_Position = vec4((vec2(gl_VertexIndex & 255, gl_InstanceIndex) + 0.5) / vec2(128, 32) - 1, 0, 1);
        color = value;
      })";
    targets.colors[0] = cells.attachment();
    state.topology = Points;
  }

  template <class T>
  void source(uint32_t format, const std::vector<T>& values, uint32_t stride, bool perInstance = false) {
    state.vertexInput.attributes[3] = {format, 7, sizeof(T)};
    state.vertexInput.bindings[7] = {
        {uint64_t(values.data()), values.size() * sizeof(T)}, stride, perInstance};
  }

  Plane cells{kRgba32Float};
};

TEST(VertexFetch, ConvertsFormats) {
  using testing::FloatEq;
  const std::vector<uint32_t> words{0, 0x8000ff33, 0x7fff0000};
  for (auto [format, expected] : {std::pair<uint32_t, Vec4>{kR8, {0.2, 0, 0, 1}},
                                  {kRgba8, {0.2, 1, 0, 128 / 255.0}},
                                  {kBgra8, {0, 1, 0.2, 128 / 255.0}},
                                  {kRgba8Snorm, {51 / 127.0, -1 / 127.0, 0, -1}},
                                  {kRg16Snorm, {-205 / 32767.0, -1, 0, 1}},
                                  {kRgb10A2, {0x333 / 1023.0, 0x3f / 1023.0, 0, 2 / 3.0}},
                                  {kRgba16, {0xff33 / 65535.0, 0x8000 / 65535.0, 0, 0x7fff / 65535.0}}}) {
    Table table;
    table.source(format, words, 0);
    table.draw({}, {.count = 10});
    table.finish();
    EXPECT_THAT(table.cells.at<Vec4>(9, 0), testing::Pointwise(FloatEq(), expected)) << format;
  }
}

TEST(VertexFetch, StepsByInstance) {
  const std::vector<float> values{-1, 10, 11, 12, 13, 14};
  Table table;
  table.source(kR32Float, values, sizeof(float), true);
  table.draw({}, {.count = 200, .first = 3, .instances = 40, .firstInstance = 2});
  table.finish();
  expectEverySample(1, [&](int x, int y, uint32_t) {
    bool isDrawn = x >= 3 && x < 203 && y >= 2 && y < 42;
    return table.cells.at<Vec4>(x, y) == (isDrawn ? Vec4{y < 5 ? 10.0f + y : 0, 0, 0, 1} : Vec4{});
  });
}

TEST(VertexFetch, ReadsZerosOutsideItsBuffers) {
  const std::vector<float> values{-1, 1, 2, 3, 4, 5};
  const std::vector<uint32_t> indices{1, 2, 0xffffff03, 0x20000004, 9};
  Table table;
  table.source(kRg32Float, values, 2 * sizeof(float));
  table.draw({}, {.count = 6, .indexSize = 4, .indices = {uint64_t(indices.data()), 19}});
  table.finish();
  const Vec4 expected[] = {{1, 2, 0, 1}, {3, 4, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1}, {0, 0, 0, 1},
                           {},           {},           {},           {},           {}};
  for (int x = 0; x < 10; ++x) EXPECT_EQ(table.cells.at<Vec4>(x, 0), expected[x]) << x;
}

}  // namespace
}  // namespace rl::test
