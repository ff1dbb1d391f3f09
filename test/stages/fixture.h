// Runs vertex and fragment shaders on blocks that are filled here, with no rasteriser, at each vector width.
#pragma once

#include <gmock/gmock.h>

#include <bit>
#include <functional>

#include "cpu/scheduler/stage_runner.h"
#include "debug/settings.h"
#include "support/rig.h"

namespace rl::test {

using Values = std::vector<double>;

inline uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }
inline float floatOf(uint32_t bits) { return std::bit_cast<float>(bits); }

Values values(auto... each) { return {double(each)...}; }

// A block of fragments is a square of this side. Its left half is of triangle 0, and its right half of
// triangle 1.
constexpr int kSide = 16;

struct Pixel {
  int x, y;

  int triangle() const { return x >= kSide / 2; }
  int index() const { return y * kSide + x; }
};

// What the vertex shader is taken to have written, unless a test says otherwise.
double vertexOutput(int triangle, int vertex, uint32_t row);

// Computed in double precision from the triangle's vertices. (x, y) is a point of the framebuffer.
double interpolated(int triangle, uint32_t row, double x, double y, bool hasPerspective = true);
double inverseW(int triangle, double x, double y);

// At the pixel's centre.
inline double interpolated(Pixel pixel, uint32_t row) {
  return interpolated(pixel.triangle(), row, pixel.x + 0.5, pixel.y + 0.5);
}

class Stages : public testing::TestWithParam<unsigned> {
 protected:
  explicit Stages(const debug::Settings& debugging = {});

  cpu::BoundShader bind(const Spirv& code);
  cpu::BoundShader bind(const std::string& glsl, Stage stage);

  // Runs `count` vertices of `vertices_`.
  cpu::StageUse runVertices(const std::string& glsl, uint32_t count);
  uint32_t vertexWord(uint32_t row, uint32_t vertex) const { return vertices_->outputs[row].words[vertex]; }

  // The shader's text finds `ivec2 pixel`, and `emit`, which writes the next of its colour outputs.
  cpu::StageUse shade(const std::string& glsl);
  cpu::StageUse shade(const cpu::BoundShader& shader);
  uint32_t fragmentWord(uint32_t row, Pixel pixel) const;

  // Compares what each covered pixel has emitted, unless `expected` gives nothing for it.
  void expectEmitted(const std::function<Values(Pixel)>& expected, double tolerance = 0) const;

  static std::vector<Pixel> pixels();

  Rig rig_;
  cpu::StageRunner runner_;
  std::unique_ptr<abi::VertexBlock> vertices_ = std::make_unique<abi::VertexBlock>();

  // Of the next block of fragments.
  std::function<uint32_t(Pixel)> coverage_ = [](Pixel) { return 1; };
  std::function<uint32_t(int triangle, int vertex, uint32_t row)> output_;
  uint32_t samples_ = 1;
  std::optional<uint32_t> sample_;

 private:
  void fillBatches(std::span<const abi::Primitive> primitives);

  std::unique_ptr<abi::FragmentBlock> fragments_ = std::make_unique<abi::FragmentBlock>();
};

}  // namespace rl::test

#define RL_AT_EACH_WIDTH(Suite) \
  INSTANTIATE_TEST_SUITE_P(Width, Suite, testing::Values(1, 8, 16), testing::PrintToStringParamName())
