#include "raster/canvas.h"

namespace rl::test {

const char* const kVertexShader = R"(
  layout(location = 0) in vec4 position;
  layout(location = 1) in vec4 color;
  layout(location = 2) in vec3 others;
  layout(location = 0) out vec4 colors[3];
  out float gl_ClipDistance[1], gl_CullDistance[1];
  void main() {
    gl_Position = position;
    colors = vec4[](color, color, color);
    gl_PointSize = others.x;
    gl_ClipDistance[0] = others.y;
    gl_CullDistance[0] = others.z;
  })";

const char* const kColorShader = R"(
  layout(location = 0) flat in vec4 color;
  layout(location = 0) out vec4 result;
  void main() { result = color; })";

std::vector<Vertex> rectangle(const draw::Rect& rect, Vec4 color, double depth, bool isMirrored) {
  std::vector<Vertex> vertices;
  for (int corner : {0, 1, 2, 2, 1, 3})
    vertices.push_back({at(rect.x + ((corner & 1) ^ isMirrored) * int(rect.width),
                           rect.y + (corner >> 1) * int(rect.height), depth),
                        color});
  return vertices;
}

std::array<double, 2> samplePosition(uint32_t samples, int x, int y, uint32_t sample) {
  constexpr double kSixteenths[][2] = {{6, 2}, {14, 6}, {2, 10}, {10, 14}};
  if (samples == 1) return {x + 0.5, y + 0.5};
  return {x + kSixteenths[sample][0] / 16, y + kSixteenths[sample][1] / 16};
}

draw::Rect Dice::rect() {
  int x = between(0, kWidth / 2), y = between(0, kHeight / 2);
  return {x, y, uint32_t(between(1, kWidth - x)), uint32_t(between(1, kHeight - y))};
}

Plane::Plane(uint32_t format, uint32_t samples, uint32_t layers)
    : format_(format), samples_(samples), texelSize_(formatInfo(format)->texelSize) {
  bytes.resize(layers * samples * kHeight * kWidth * texelSize_);
}

draw::Attachment Plane::attachment() {
  uint64_t row = kWidth * texelSize_;
  return {uint64_t(bytes.data()), format_, samples_, row, row * kHeight, row * kHeight * samples_};
}

void expectEverySample(uint32_t samples, const std::function<bool(int, int, uint32_t)>& isRight) {
  for (uint32_t sample = 0; sample < samples; ++sample)
    for (int y = 0; y < kHeight; ++y)
      for (int x = 0; x < kWidth; ++x)
        if (!isRight(x, y, sample))
          FAIL() << "sample " << sample << " of pixel " << x << ", " << y << " is wrong";
}

Studio& Studio::shared() {
  static Studio studio(Target::Host, 2);
  return studio;
}

const CompiledShader* Studio::shader(Stage stage, const std::string& glsl) {
  if (glsl.empty()) return nullptr;
  std::shared_ptr<const CompiledShader>& shader = shaders_[glsl];
  if (!shader) shader = valueOf(compileShader(rig_.device(), {}, {.code = compileGlsl(glsl, stage)}));
  return shader.get();
}

Canvas::Canvas(uint32_t samples, Studio& studio) : studio_(studio) {
  state.vertexInput.attributes = {{{kRgba32Float, 0, offsetof(Vertex, position)},
                                   {kRgba32Float, 0, offsetof(Vertex, color)},
                                   {kRgb32Float, 0, offsetof(Vertex, size)}}};
  state.viewport = {0, 0, kWidth, kHeight};
  state.scissor = targets.area;
  state.multisample.samples = samples;
}

draw::Pass& Canvas::pass() {
  if (!pass_) pass_ = valueOf(studio_.drawing().beginPass(targets));
  return *pass_;
}

void Canvas::draw(std::vector<Vertex> vertices, draw::Draw draw) {
  std::span<const Vertex> buffer = buffers_.emplace_back(std::move(vertices));
  state.vertexInput.bindings[0] = {{uint64_t(buffer.data()), buffer.size_bytes()}, sizeof(Vertex)};
  draw.vertexShader = studio_.shader(Stage::Vertex, vertexShader);
  draw.fragmentShader = studio_.shader(Stage::Fragment, fragmentShader);
  if (draw.count == 0) draw.count = buffer.size();
  if (counts) draw.counters = &counters;
  valueOf(pass().draw(state, draw));
}

void Canvas::finish() {
  valueOf(pass().flush());
  pass_.reset();
}

}  // namespace rl::test
