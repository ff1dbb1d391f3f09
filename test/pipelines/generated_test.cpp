#include "cpu/cpu_device.h"
#include "pipelines/fixture.h"
#include "pipelines/generator.h"
#include "support/seeds.h"

namespace rl::test {
namespace {

class Generated : public Pipelines {
 protected:
  Generated() = default;
  explicit Generated(std::unique_ptr<Device> device) : Pipelines(std::move(device)) {}

  void expectModelsToAgree(uint32_t seeds) {
    size_ = {43, 37, 1};  // more than can be in flight
    forEachSeed(seeds, [&](uint32_t seed) {
      GeneratedPipeline generated = generatePipeline(seed);
      scene_ = generated.scene;
      declarations_ = generated.declarations;
      build(generated.tables).maxRecursionDepth = GeneratedPipeline::kDepth;
      expectEach(generated.model);
    });
  }
};
RL_ON_EACH_TARGET(Generated);

TEST_P(Generated, RecursivePipelinesAgreeWithTheirModel) { expectModelsToAgree(4); }

struct SixteenLanesOnOneThread : Generated {
  SixteenLanesOnOneThread() : Generated(valueOf(cpu::createDevice({hostWith(16), true}, 1))) {}
};

TEST_F(SixteenLanesOnOneThread, RecursivePipelinesAgreeWithTheirModel) { expectModelsToAgree(2); }

// Conditional traces in one loop. Cloning all that follows each into its continuation would be quadratic.
std::string loopOfSites(int count) {
  std::string body = "uint sum = 0; for (uint round = 0; round <= id % 3; ++round) {";
  for (int site = 0; site < count; ++site)
    body += "if ((id + round) % " + std::to_string(2 + site) + " == 0) { p.x = " + std::to_string(site) +
            "; traceRayEXT(scene, 0, 0xff, 0, 0, 0, vec3(0), 0, vec3(0, 0, 1), 9, 0); sum += uint(p.x); }";
  return body + "}";
}

TEST_P(Generated, FiftyConditionalSitesInADivergentLoop) {
  size_ = {200, 1, 1};
  build({{loopOfSites(50) + "emit(sum);"}, {}, {{"p.x = 2 * p.x + 1;"}}});
  expectEach([](int id) {
    int sum = 0;
    for (int round = 0; round <= id % 3; ++round)
      for (int site = 0; site < 50; ++site) sum += (id + round) % (2 + site) ? 0 : 2 * site + 1;
    return row(sum);
  });
}

TEST(CodeSize, GrowsLinearlyWithTheNumberOfSites) {
  auto linesFor = [](int sites) {
    Spirv spirv = compileGlsl(R"(layout(binding = 0) uniform accelerationStructureEXT scene;
                                 layout(binding = 1) buffer Sums { uint sums[]; };
                                 layout(location = 0) rayPayloadEXT vec4 p;
                                 void main() { uint id = gl_LaunchIDEXT.x;)" +
                                  loopOfSites(sites) + "sums[id] = sum; }",
                              Stage::RayGeneration);
    RootSignature root{.words = 2, .bindings = {{.binding = 0}, {.binding = 1}}};
    return double(std::ranges::count(valueOf(listShader(Target::Avx2, Listing::Ir, root, {spirv})), '\n'));
  };
  double few = linesFor(20), more = linesFor(40), most = linesFor(80);
  EXPECT_NEAR((most - more) / (more - few), 2, 0.3) << "quadratic growth gives 4";
}

}  // namespace
}  // namespace rl::test
