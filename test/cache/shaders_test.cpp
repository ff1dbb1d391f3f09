// What decides whether a shader is compiled again.
#include <gmock/gmock.h>

#include "cache/memory_cache.h"
#include "cuda/codegen/shader_code.h"
#include "runtime/settings.h"
#include "support/build_id.h"
#include "support/folder.h"
#include "support/rig.h"
#include "support/serialise.h"

namespace rl::test {
namespace {

constexpr const char* kSum = R"(
  layout(local_size_x = 64) in;
  layout(constant_id = 0) const uint kScale = 1;
  layout(binding = 0) buffer Out { uint sums[]; };
  shared uint parts[64];
  void main() {
    uint i = gl_LocalInvocationIndex;
    parts[i] = i * kScale;
    barrier();
    sums[i] = parts[i] + parts[63 - i];
  })";

class CachedShaders : public testing::Test {
 protected:
  std::unique_ptr<Device> open(Target target = Target::Host) {
    return valueOf(openDevice({.target = target, .threads = 1, .cacheFolder = folder_.path()}));
  }

  bool isCached(const RootSignature& root, const ShaderSource& source, const ShaderSource* anyHit = nullptr,
                Target target = Target::Host) {
    CacheUse use{.mayCompile = false};
    const bool isFound = bool(compileShader(*open(target), root, source, anyHit, &use));
    EXPECT_NE(isFound, use.wasRefused);
    return isFound;
  }

  TemporaryFolder folder_;
  const Spirv spirv_ = compileGlsl(kSum);
  const RootSignature root_{.words = 2, .bindings = {{.stride = sizeof(abi::BufferDescriptor)}}};
};

TEST_F(CachedShaders, RunOnAnotherDeviceAndSurviveDamage) {
  for (int run = 0; run < 3; ++run) {
    Rig rig(open());
    std::span<uint32_t> sums = rig.bindOutput<uint32_t>(0, 64);
    EXPECT_EQ(isCached(rig.root(), {.code = spirv_, .specialization = {{0, 2}}}), run == 1);
    rig.dispatch(*rig.compile(spirv_, {{0, 2}}));
    EXPECT_THAT(sums, testing::Each(126));
    ASSERT_EQ(folder_.files().size(), 1u);
    if (run == 1) fs::resize_file(folder_.files()[0], 200);
  }
}

TEST_F(CachedShaders, EveryInputIsInTheKey) {
  valueOf(compileShader(*open(), root_, {spirv_}));
  EXPECT_TRUE(isCached(root_, {spirv_}));

  Spirv changed = spirv_;
  ++changed[3];
  const Language otherLanguage{"other", kSpirv.read};
  const ShaderSource anyHit{spirv_};
  RootSignature moved = root_;
  moved.bindings[0].offset = 16;
  EXPECT_FALSE(isCached(root_, {changed}));
  EXPECT_FALSE(isCached(root_, {.code = spirv_, .entryPoint = "other"}));
  EXPECT_FALSE(isCached(root_, {.code = spirv_, .stage = Stage::Miss}));
  EXPECT_FALSE(isCached(root_, {.code = spirv_, .specialization = {{0, 2}}}));
  EXPECT_FALSE(isCached(root_, {.code = spirv_, .language = &otherLanguage}));
  EXPECT_FALSE(isCached(root_, {spirv_}, &anyHit));
  EXPECT_FALSE(isCached(moved, {spirv_}));
  EXPECT_FALSE(isCached(root_, {spirv_}, nullptr, Target::Scalar));
  EXPECT_NE(buildId(), BuildId{});
}

TEST_F(CachedShaders, AFailureIsNotKept) {
  EXPECT_FALSE(compileShader(*open(), root_, {.code = spirv_, .entryPoint = "absent"}));
  EXPECT_THAT(folder_.files(), testing::IsEmpty());
}

TEST_F(CachedShaders, TheCallersCacheIsFilledFromDisk) {
  valueOf(compileShader(*open(), root_, {spirv_}));
  cache::MemoryCache own;
  for (bool isFirst : {true, false}) {
    CacheUse use{.own = &own, .mayCompile = false};
    EXPECT_TRUE(compileShader(*open(), root_, {spirv_}, nullptr, &use));
    EXPECT_EQ(use.missedOwn, isFirst);
  }
}

TEST(GpuShaders, ComeBackFromTheirBytes) {
  cuda::ShaderCode code, copy;
  code.frameBytes = 48;
  code.continuations = {{.sites = {1, 2}}};
  code.bitcode = "bitcode";
  ASSERT_TRUE(deserialise(serialise(code), copy));
  EXPECT_EQ(copy.frameSize(), 48u);
  EXPECT_THAT(copy.continuations.at(0).sites, testing::ElementsAre(1, 2));
  EXPECT_EQ(copy.bitcode, "bitcode");
}

// In a child, as the other tests need the environment.
TEST(CacheFolderDeathTest, FollowsTheEnvironment) {
  auto printFolders = [] {
    clearenv();
    for (auto [name, value] : {std::pair{"HOME", ""},
                               {"HOME", "/home/a"},
                               {"XDG_CACHE_HOME", "relative"},
                               {"XDG_CACHE_HOME", "/xdg"},
                               {"RAYLATHE_CACHE_DIR", "/own"},
                               {"RAYLATHE_CACHE_DIR", "off"}}) {
      setenv(name, value, 1);
      std::cerr << settingsFromEnvironment()->cacheFolder << ";";
    }
    _exit(0);
  };
  EXPECT_EXIT(printFolders(), testing::ExitedWithCode(0),
              testing::Eq(";/home/a/.cache/raylathe;/home/a/.cache/raylathe;/xdg/raylathe;/own;;"));
}

}  // namespace
}  // namespace rl::test
