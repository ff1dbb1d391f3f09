#include <deque>

#include "pipelines/fixture.h"
#include "runtime/settings.h"

namespace rl::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kPrelude = R"(
  layout(binding = 0) uniform accelerationStructureEXT scene;
  layout(location = 0) rayPayloadEXT uint own;
  layout(constant_id = 0) const uint kSpecialised = 0;
  void trace(uint flags) { traceRayEXT(scene, flags, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0); }
)";

// Shares the flags of a pipeline whose last shader reads them, and returns that shader.
class SharedFlags : public testing::Test {
 protected:
  ShaderSource share(const std::string& rayGeneration, const std::string& closestHit = "") {
    std::array shaders{
        add(kPrelude + mainOf(rayGeneration), Stage::RayGeneration),
        add(kPrelude + mainOf(closestHit), Stage::ClosestHit),
        add("layout(location = 0) rayPayloadInEXT uint p;" + mainOf("p = gl_IncomingRayFlagsEXT + 1000;"),
            Stage::Miss)};
    shareRayFlags(*device_, shaders);
    EXPECT_FALSE(shaders.front().rayFlags) << "its code must stay the same for every pipeline";
    return shaders.back();
  }

 private:
  static std::string mainOf(const std::string& body) { return "void main() {" + body + "}"; }

  ShaderSource add(const std::string& text, Stage stage) {
    return {.code = modules_.emplace_back(compileGlsl(text, stage)), .specialization = {{0, 8}}};
  }

  std::unique_ptr<Device> device_ = valueOf(openDevice({Target::Scalar, 1}));
  std::deque<Spirv> modules_;
};

TEST_F(SharedFlags, AreFoundThroughVariablesCallsAndSpecialisation) {
  EXPECT_EQ(share("uint flags = 1; trace(flags | kSpecialised); trace(9);", "trace(9);").rayFlags, 9);
  EXPECT_EQ(share("trace(4);", "trace(gl_IncomingRayFlagsEXT);").rayFlags, 4);
}

TEST_F(SharedFlags, AreUnknownIfAnyTraceMayDiffer) {
  EXPECT_FALSE(share("trace(1); trace(4);").rayFlags);
  EXPECT_FALSE(share("trace(1);", "trace(4);").rayFlags);
  EXPECT_FALSE(share("trace(1);", "trace(gl_IncomingRayFlagsEXT | 4);").rayFlags);
  EXPECT_FALSE(share("trace(gl_LaunchIDEXT.x);").rayFlags);
}

TEST_F(SharedFlags, BecomeAConstant) {
  auto irOf = [](const ShaderSource& source) {
    return valueOf(listShader(Target::Scalar, Listing::Ir, {}, source));
  };
  EXPECT_THAT(irOf(share("trace(9);")), HasSubstr("i32 1009"));
  EXPECT_THAT(irOf(share("trace(9); trace(1);")), Not(HasSubstr("i32 1009")));
}

RL_PIPELINE_SUITE(RayFlags);

TEST_P(RayFlags, ReadAlikeWhetherOrNotTheyAreShared) {
  constexpr const char* kRead = "emit(gl_IncomingRayFlagsEXT);";
  scene_ = {{{slab(1, 2)}}};
  const Record hit{kRead, kRead, "reportIntersectionEXT(1.5, 0);"};
  build({.rayGeneration = {"TRACE(2, 0, 0);"}, .hit = {hit}});
  expectAll(row(2, 2));
  build({.rayGeneration = {"TRACE(2, 0, 0); TRACE(6, 0, 0);"}, .hit = {hit}});
  expectAll(row(2, 2, 6, 6));
}

}  // namespace
}  // namespace rl::test
