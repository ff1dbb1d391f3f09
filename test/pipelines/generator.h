// Random recursive pipelines, each as GLSL and as C++ closures that compute the same.
#pragma once

#include "pipelines/fixture.h"

namespace rl::test {

struct GeneratedPipeline {
  static constexpr uint32_t kDepth = 3;

  Scene scene;
  std::string declarations;
  Tables tables;
  std::function<Row(uint32_t id)> model;  // what an invocation emits
};

GeneratedPipeline generatePipeline(uint32_t seed);

}  // namespace rl::test
