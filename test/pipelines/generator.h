// Random recursive pipelines, each as GLSL and as C++ closures that compute the same.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "support/ray_pipeline.h"

namespace rl::test {

// For the fixture's scene of one opaque wall at z = 1.
struct GeneratedPipeline {
  static constexpr uint32_t kDepth = 3;

  std::string declarations;
  Tables tables;
  std::function<std::vector<double>(uint32_t id)> model;  // what an invocation emits
};

GeneratedPipeline generatePipeline(uint32_t seed);

}  // namespace rl::test
