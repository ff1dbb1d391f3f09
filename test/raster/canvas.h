// Draws through a device's interface, into attachments that a test can read. Whatever goes wrong is thrown.
#pragma once

#include <random>

#include "device/drawing.h"
#include "support/rig.h"
#include "support/seeds.h"

namespace rl::test {

// VkFormats.
enum : uint32_t {
  kRgb565 = 4,
  kR8 = 9,
  kRgba8 = 37,
  kRgba8Snorm = 38,
  kRgba8Uint = 41,
  kBgra8 = 44,
  kBgra8Srgb = 50,
  kRgb10A2 = 64,
  kRg16Snorm = 78,
  kRgba16 = 91,
  kR32Float = 100,
  kRg32Float = 103,
  kRgb32Float = 106,
  kRgba32Float = 109,
  kD16 = 124,
  kD24 = 125,
  kD32 = 126,
  kS8 = 127,
};

using Vec4 = std::array<float, 4>;

// Powers of two, so that positions on the sub-pixel grid are exact. Both span two tiles.
constexpr int kWidth = 256, kHeight = 64;

struct Vertex {
  Vec4 position;
  Vec4 color{1, 1, 1, 1};
  float size = 1, clip = 1, cull = 1;
};

// In pixels.
inline Vec4 at(double x, double y, double depth = 0.5) {
  return {float(2 * x / kWidth - 1), float(2 * y / kHeight - 1), float(depth), 1};
}

// Two triangles, which are clockwise unless `isMirrored`.
std::vector<Vertex> rectangle(const draw::Rect& rect, Vec4 color, double depth = 0.5,
                              bool isMirrored = false);

// By the specification's table of standard sample locations.
std::array<double, 2> samplePosition(uint32_t samples, int x, int y, uint32_t sample);

inline bool contains(const draw::Rect& rect, int x, int y) {
  return uint32_t(x - rect.x) < rect.width && uint32_t(y - rect.y) < rect.height;
}

class Dice {
 public:
  explicit Dice(uint32_t seed) : engine_(seed) {}

  uint32_t word() { return engine_(); }
  int between(int low, int high) { return low + int(word() % uint32_t(high - low + 1)); }
  bool flip() { return word() & 1; }
  float real(float low = 0, float high = 1) { return low + (high - low) * float(word() >> 8) * 0x1p-24f; }
  Vec4 color(float low = 0, float high = 1) {
    return {real(low, high), real(low, high), real(low, high), real(low, high)};
  }
  draw::Rect rect();

  template <class Enum>
  Enum upTo(Enum last) {
    return Enum(between(0, int(last)));
  }

  template <class T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[word() % choices.size()];
  }

 private:
  std::mt19937 engine_;
};

// An attachment, zeroed at first.
class Plane {
 public:
  explicit Plane(uint32_t format, uint32_t samples = 1, uint32_t layers = 1);

  draw::Attachment attachment();

  template <class T>
  T& at(int x, int y, uint32_t sample = 0, uint32_t layer = 0) {
    return *reinterpret_cast<T*>(
        &bytes[(((layer * samples_ + sample) * kHeight + y) * kWidth + x) * texelSize_]);
  }

  std::vector<uint8_t> bytes;

 private:
  uint32_t format_, samples_, texelSize_;
};

// Stops at the first sample for which `isRight` is false.
void expectEverySample(uint32_t samples, const std::function<bool(int x, int y, uint32_t sample)>& isRight);

// A device, and the shaders that it has compiled.
class Studio {
 public:
  explicit Studio(Target target, unsigned threads) : rig_(target, threads) {}
  static Studio& shared();

  const CompiledShader* shader(Stage stage, const std::string& glsl);
  Drawing& drawing() { return *rig_.device().drawing(); }

 private:
  Rig rig_;
  std::map<std::string, std::shared_ptr<const CompiledShader>> shaders_;
};

// Hands on a Vertex, with its colour at the locations 0 to 2.
extern const char* const kVertexShader;
extern const char* const kColorShader;

class Canvas {
 public:
  explicit Canvas(uint32_t samples = 1, Studio& studio = Studio::shared());

  void addColors(uint32_t attachment = 0) {
    constexpr draw::BlendEquation kSum{draw::BlendFactor::One, draw::BlendFactor::One};
    state.blend.attachments[attachment] = {true, kSum, kSum};
  }

  // The pass begins with the first of these. `draw` may leave out its shaders, and its count.
  void draw(std::vector<Vertex> vertices, draw::Draw draw = {});
  void clear(const draw::Clear& clear) { valueOf(pass().clear(clear)); }
  void finish();

  draw::Targets targets{.area = {0, 0, kWidth, kHeight}};
  draw::State state;
  draw::Counters counters;
  bool counts = true;
  std::string vertexShader = kVertexShader;
  std::string fragmentShader = kColorShader;  // empty for none

 private:
  draw::Pass& pass();

  Studio& studio_;
  std::unique_ptr<draw::Pass> pass_;
  std::vector<std::vector<Vertex>> buffers_;
};

}  // namespace rl::test
