// These tests use the library as an application does, through its public headers alone.
#pragma once

#include <gmock/gmock.h>
#include <raylathe/raylathe.h>

#include "support/shader_text.h"

namespace raylathe::test {

using testing::ElementsAre;
using testing::HasSubstr;

inline Shader glsl(const std::string& text, Stage stage = Stage::Compute, const SpirvOptions& options = {}) {
  return Shader::fromSpirv(rl::test::compileGlsl(text, rl::Stage(stage)), options).value();
}

template <class T>
std::string errorOf(const Result<T>& result) {
  return result ? "no error" : result.error().message;
}

// Covers x and y from 0 to 1, in the plane z = 0.
constexpr float kSquare[] = {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
constexpr uint32_t kSquareIndices[] = {0, 1, 2, 0, 2, 3};

inline Instance placed(const BottomLevel& model, float x, float z = 0) {
  return {.model = model, .transform = {1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, z}};
}

class Library : public testing::Test {
 protected:
  Program compute(const std::string& text, const SpirvOptions& options = {}) const {
    return Program::create(device, glsl(text, Stage::Compute, options)).value();
  }

  Program kernel(std::string_view text, const OpenClOptions& options = {}) const {
    return Program::create(device, Shader::fromOpenCl(text, options).value()).value();
  }

  template <class T>
  Buffer bufferOf(const std::vector<T>& values) const {
    return Buffer::create(device, values).value();
  }

  Buffer words(size_t count) const { return Buffer::create(device, 4 * count).value(); }

  BottomLevel square(const BuildOptions& options = {}) const {
    return BottomLevel::build(device, {Triangles{kSquare, kSquareIndices}}, options).value();
  }

  Device device = Device::open({.threads = 2}).value();
};

}  // namespace raylathe::test
