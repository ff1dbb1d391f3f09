// Small programs with known results, each on an instance and a device of its own. They run without the
// validation layer, whose memory and locks would hide the driver's.
#pragma once

#include "vulkan/canvas.h"
#include "vulkan/ray_pipeline.h"

namespace rl::test {

// Builds structures, and traces them from a compute shader and from a pipeline.
class Tracing : public RayPipeline {
 public:
  Tracing() : RayPipeline(Validation::Off) {}

  void compile() {
    pipeline_ = whole({});
    compileProbe();
  }

  bool givesTheRightResult() {
    return resultsOf(pipeline_, 3, threeRays(tablesOfWhole(pipeline_))) == Words{20, 30, 10} &&
           probe(topOf(build(kBottom, {triangles({0})}))) == Hits{Hit{100}};
  }

 private:
  void TestBody() override {}

  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

class Painting : public Canvas {
 public:
  Painting() : Canvas(Validation::Off) {}

  void compile() { pipeline_ = pipeline(); }

  virtual bool givesTheRightResult() {
    const std::vector<Box> boxes{{1, 2, 7, 9, kRed}, {5, 6, 15, 16, kGreen}};
    return picture([&](VkCommandBuffer commands) { draw(commands, pipeline_, boxes); }) == painted(0, boxes);
  }

 protected:
  VkPipeline pipeline_ = VK_NULL_HANDLE;

 private:
  void TestBody() override {}
};

// Each invocation adds to a word of its own, so one that ran twice would show.
class Counting : public Gpu {
 public:
  explicit Counting(const std::string& manifest = DRIVER_MANIFEST) : Gpu(Validation::Off, manifest) {}

  void compile() { program_ = counter(5, 1); }

  bool givesTheRightResult() {
    const Buffer counts = zeros(5 * 1000);
    run([&](VkCommandBuffer commands) {
      bind(commands, program_, {counts.address});
      vkCmdDispatch(commands, 1000, 1, 1);
    });
    return counts.read() == Words(5 * 1000, 1);
  }

 private:
  void TestBody() override {}

  Program program_{};
};

template <class Workload>
bool compilesAndRuns(Workload&& workload) {
  workload.compile();
  return workload.givesTheRightResult();
}

// The tests of load look at the process, and a GPU's own driver would be in their way.
class OnTheCpu : public Gpu {
 protected:
  OnTheCpu() : Gpu(Validation::Off) {}

  void SetUp() override {
    if (isDiscrete()) GTEST_SKIP() << "the test is about the CPU";
  }
};

// A sanitizer has an allocator and mappings of its own.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr bool kIsSanitized = true;
#else
constexpr bool kIsSanitized = false;
#endif

}  // namespace rl::test
