#include "stages/fixture.h"

#include "cpu/cpu_device.h"
#include "support/seeds.h"

namespace rl::test {
namespace {

struct Corner {
  double x, y, w;
};

// Each is far larger than the block.
constexpr Corner kTriangles[2][3] = {{{-20, -20, 1}, {70, -10, 2}, {-10, 60, 4}},
                                     {{40, 40, 3}, {-50, 20, 1}, {30, -60, 2}}};
constexpr int kOriginX = 4, kOriginY = 6;

// The share of a vertex in a point: an area over an area.
double share(int triangle, int vertex, double x, double y) {
  const Corner &a = kTriangles[triangle][(vertex + 1) % 3], &b = kTriangles[triangle][(vertex + 2) % 3];
  auto area = [&](double px, double py) { return (a.x - px) * (b.y - py) - (b.x - px) * (a.y - py); };
  return area(x, y) / area(kTriangles[triangle][vertex].x, kTriangles[triangle][vertex].y);
}

abi::Plane planeOf(const auto& function) {
  double atOrigin = function(kOriginX, kOriginY);
  return {float(atOrigin), float(function(kOriginX + 1, kOriginY) - atOrigin),
          float(function(kOriginX, kOriginY + 1) - atOrigin)};
}

abi::Primitive primitiveOf(int triangle, std::span<const std::vector<uint32_t>, 3> records) {
  abi::Primitive primitive{.vertices = {records[0].data(), records[1].data(), records[2].data()},
                           .provoking = records[1].data(),
                           .originX = kOriginX,
                           .originY = kOriginY,
                           .inverseW = planeOf([&](double x, double y) { return inverseW(triangle, x, y); }),
                           .depth = planeOf([](double x, double y) { return (x + 2 * y) / 64; }),
                           .isFrontFacing = uint32_t(triangle),
                           .index = uint32_t(10 + triangle),
                           .layer = uint32_t(triangle),
                           .viewport = uint32_t(2 + triangle)};
  for (int i = 0; i < 2; ++i) {
    auto linear = [&](double x, double y) { return share(triangle, i + 1, x, y); };
    primitive.linear[i] = planeOf(linear);
    primitive.perspective[i] =
        planeOf([&](double x, double y) { return linear(x, y) / kTriangles[triangle][i + 1].w; });
  }
  return primitive;
}

// The quads of a batch lie apart, one above the other.
uint32_t wordOf(Pixel pixel) {
  int batch = pixel.y % 8 / 2 * 8 + pixel.x / 2;
  return 8 * batch + pixel.y / 8 * 4 + pixel.y % 2 * 2 + pixel.x % 2;
}

constexpr uint32_t kEmitted = 4 * abi::kColorAttachments;

constexpr const char* kFragmentDeclarations = R"(
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_multiview : require
#extension GL_EXT_terminate_invocation : require
#define pixel ivec2(gl_FragCoord.xy)
layout(location = 0) out vec4 emitted[8];
int emittedCount = 0;
void emit(float x) { emitted[emittedCount / 4][emittedCount % 4] = x; ++emittedCount; }
void emit(bool x) { emit(float(x)); }
void emit(vec2 x) { emit(x.x); emit(x.y); }
void emit(vec3 x) { emit(x.xy); emit(x.z); }
void emit(vec4 x) { emit(x.xy); emit(x.zw); }
#line 1
)";

}  // namespace

double vertexOutput(int triangle, int vertex, uint32_t row) {
  return (vertex * vertex + 1) * int(row % 7 + 1) - 3 * vertex * triangle + int(row / 7);
}

double inverseW(int triangle, double x, double y) {
  double sum = 0;
  for (int vertex = 0; vertex < 3; ++vertex)
    sum += share(triangle, vertex, x, y) / kTriangles[triangle][vertex].w;
  return sum;
}

double interpolated(int triangle, uint32_t row, double x, double y, bool hasPerspective) {
  double sum = 0;
  for (int vertex = 0; vertex < 3; ++vertex)
    sum += share(triangle, vertex, x, y) * vertexOutput(triangle, vertex, row) /
           (hasPerspective ? kTriangles[triangle][vertex].w : 1);
  return hasPerspective ? sum / inverseW(triangle, x, y) : sum;
}

Stages::Stages(const debug::Settings& debugging)
    : rig_(valueOf(
          cpu::createDevice({.machine = hostWith(GetParam()), .checksEachPass = true}, 1, debugging))),
      runner_(cpu::traverserFor(hostWith(GetParam()).instructionSet)),
      output_([](int triangle, int vertex, uint32_t row) {
        return bitsOf(vertexOutput(triangle, vertex, row));
      }) {}

cpu::BoundShader Stages::bind(const Spirv& code) {
  return {valueOf(compileShader(rig_.device(), rig_.root(), {.code = code})), rig_.rootWords()};
}

cpu::BoundShader Stages::bind(const std::string& glsl, Stage stage) { return bind(compileGlsl(glsl, stage)); }

cpu::StageUse Stages::runVertices(const std::string& glsl, uint32_t count) {
  cpu::BoundShader shader = bind(glsl, Stage::Vertex);
  vertices_->count = count;
  require(runner_.run(shader, *vertices_));
  return shader.use();
}

std::vector<Pixel> Stages::pixels() {
  std::vector<Pixel> all;
  all.reserve(kSide * kSide);
  for (int index = 0; index < kSide * kSide; ++index) all.push_back({index % kSide, index / kSide});
  return all;
}

void Stages::fillBatches(std::span<const abi::Primitive> primitives) {
  *fragments_ = {.count = kSide * kSide / abi::kBatchLanes,
                 .samples = samples_,
                 .isPerSample = sample_.has_value(),
                 .viewIndex = 5};
  for (Pixel pixel : pixels()) {
    const uint32_t lane = wordOf(pixel) % abi::kBatchLanes;
    abi::FragmentBatch& batch = fragments_->batches[wordOf(pixel) / abi::kBatchLanes];
    batch.primitive = &primitives[pixel.triangle()];
    batch.x[lane / 4] = pixel.x & -2;
    batch.y[lane / 4] = pixel.y & -2;
    batch.sample = sample_.value_or(0);
    for (uint32_t sample = 0; sample < samples_; ++sample)
      if (sample == sample_.value_or(sample))
        batch.coverage |= (coverage_(pixel) >> sample & 1) << (8 * sample + lane);
  }
}

cpu::StageUse Stages::shade(const cpu::BoundShader& shader) {
  std::array<std::vector<uint32_t>, 3> records[2];
  std::vector<abi::Primitive> primitives;
  for (int triangle = 0; triangle < 2; ++triangle) {
    for (int vertex = 0; std::vector<uint32_t>& record : records[triangle]) {
      for (uint32_t row : shader.use().inputs) record.push_back(output_(triangle, vertex, row));
      record.resize(record.size() + abi::kReadAhead / sizeof(uint32_t));
      ++vertex;
    }
    primitives.push_back(primitiveOf(triangle, records[triangle]));
  }
  fillBatches(primitives);
  require(runner_.run(shader, *fragments_));
  return shader.use();
}

cpu::StageUse Stages::shade(const std::string& glsl) {
  return shade(bind(kFragmentDeclarations + glsl, Stage::Fragment));
}

uint32_t Stages::fragmentWord(uint32_t row, Pixel pixel) const {
  return fragments_->outputs[row].words[wordOf(pixel)];
}

void Stages::expectEmitted(const std::function<Values(Pixel)>& expected, double tolerance) const {
  for (Pixel pixel : pixels()) {
    Values wanted = coverage_(pixel) ? expected(pixel) : Values(), found;
    if (wanted.empty()) continue;
    wanted.resize(kEmitted);
    for (uint32_t row = 0; row < kEmitted; ++row) found.push_back(floatOf(fragmentWord(row, pixel)));
    ASSERT_THAT(found, testing::Pointwise(testing::DoubleNear(tolerance), wanted))
        << "at " << pixel.x << ", " << pixel.y;
  }
}

}  // namespace rl::test
