// The fixture of tests that run ray-tracing pipelines, once on each target.
#pragma once

#include <gmock/gmock.h>

#include "support/ray_pipeline.h"
#include "support/rows.h"
#include "support/scene.h"

namespace rl::test {

constexpr uint32_t kNotOpaque = abi::kGeometryNoDuplicateAnyHit;

// Each of these lies across every ray that goes up the z axis from 0 <= x, y < 100.
Part wall(float z, uint32_t flags = abi::kGeometryOpaque);                // one triangle, seen from the front
Part slab(float near, float far, uint32_t flags = abi::kGeometryOpaque);  // one box

// A shader's text is the body of `main`, unless it defines `main`. See fixture.cpp for what it can use.
class Pipelines : public testing::TestWithParam<Target> {
 protected:
  Pipelines();
  explicit Pipelines(std::unique_ptr<Device> device) : rig_(std::move(device)) {}

  // The launch may be changed before it is run.
  Launch& build(const Tables& tables);
  Status tryRun();

  // What each invocation passed to `emit`, in any stage.
  std::vector<Row> run();
  void expectEach(const std::function<Row(int id)>& expected);
  void expectAll(const Row& expected);

  // These are read by `build`.
  Scene scene_{{{wall(1)}}};
  std::string declarations_;  // for every shader; may #define Payload
  std::array<uint32_t, 3> size_{21, 1, 1};

  Rig rig_;

 private:
  static constexpr size_t kRowSize = 256;

  std::optional<RayPipeline> pipeline_;
  std::span<std::array<float, kRowSize>> rows_;
};

}  // namespace rl::test

#define RL_PIPELINE_SUITE(Suite) \
  struct Suite : Pipelines {};   \
  RL_ON_EACH_TARGET(Suite)
