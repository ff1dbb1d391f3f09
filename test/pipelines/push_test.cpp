// Pushed constants must read as pulled ones do, in every mode.
#include "abi/push.h"

#include <numeric>

#include "pipelines/fixture.h"

namespace rl::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Words = std::vector<uint32_t>;

constexpr uint64_t kWildAddress = 64;

constexpr const char* kResult = "layout(binding = 0) buffer Result { uint result[]; };\n";
constexpr const char* kReference = R"(
  #extension GL_EXT_buffer_reference_uvec2 : require
  layout(buffer_reference, std430) readonly restrict buffer Constants { uint first, second; };
)";

struct Push : Pipelines {
  void inEachMode(const std::function<void()>& check) {
    for (PushMode mode : {PushMode::Simple, PushMode::Gather, PushMode::None}) {
      SCOPED_TRACE(testing::Message() << "mode " << int(mode));
      rig_.device().forcedPushMode = mode;
      check();
    }
  }

  Words resultOf(const std::string& shader, size_t count) {
    std::span result = rig_.bindOutput<uint32_t>(0, count);
    rig_.dispatch(shader);
    return {result.begin(), result.end()};
  }

  std::string statisticsOf(const std::string& shader, Stage stage = Stage::Compute) {
    const Spirv code = compileGlsl(shader, stage);
    return valueOf(listShader(Target::Scalar, Listing::Statistics, rig_.root(), {code}));
  }

  // 0, 1, 2 and so on.
  std::span<uint32_t> bindCounting(uint32_t binding, size_t count) {
    std::span words = rig_.bindOutput<uint32_t>(binding, count);
    std::iota(words.begin(), words.end(), 0);
    return words;
  }
};
RL_ON_EACH_TARGET(Push);

TEST_P(Push, WordsPastEveryBudgetAreRead) {
  constexpr uint32_t kBuffers = 6, kRows = 20;
  std::string declarations = kResult, body;
  Words expected;
  for (uint32_t buffer = 0; buffer < kBuffers; ++buffer) {
    std::string name = "rows" + std::to_string(buffer);
    bindCounting(1 + buffer, 4 * 2048);
    declarations += "layout(binding = " + std::to_string(1 + buffer) + ") uniform Block" + name;
    declarations += " { uvec4 " + name + "[2048]; };\n";
    for (uint32_t step = 0; step < kRows; ++step) {
      uint32_t row = step * step * buffer;
      body += "result[" + std::to_string(expected.size()) + "] = weigh(" + name + "[" + std::to_string(row) +
              "]);\n";
      expected.push_back(4 * row * 1111 + 3210);
    }
  }
  declarations += "uint weigh(uvec4 v) { return v.x + 10 * v.y + 100 * v.z + 1000 * v.w; }\n";
  inEachMode(
      [&] { EXPECT_EQ(resultOf(declarations + "void main() {" + body + "}", expected.size()), expected); });
}

TEST_P(Push, AnAccessThatLeavesItsBufferReadsZeros) {
  std::span words = rig_.upload(Words{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
  rig_.bindArray(1, std::vector{rig_.describe(words.first(6)), abi::BufferDescriptor{}});
  rig_.bind(2, rig_.describe(words.first(6)));
  rig_.bind(3, abi::BufferDescriptor{});
  const std::string shader = kResult + std::string(R"(
    layout(binding = 1) uniform Array { uvec4 rows[3]; } array[2];
    layout(binding = 2) uniform Short { uvec4 rows[3]; } cut;
    layout(binding = 3) uniform Null { uvec4 rows[3]; } null;
    uint sum(uvec4 v) { return v.x + v.y + v.z + v.w; }
    void main() {
      result[0] = sum(cut.rows[0]);
      result[1] = sum(cut.rows[1]);
      result[2] = cut.rows[1].y;
      result[3] = cut.rows[1].z + cut.rows[2].x + null.rows[0].x + array[1].rows[0].x;
      result[4] = array[0].rows[1].x;
    })");
  inEachMode([&] { EXPECT_THAT(resultOf(shader, 5), ElementsAre(10, 0, 6, 0, 5)); });
}

TEST_P(Push, EachLaunchReadsWhatEarlierWorkWrote) {
  std::span counter = rig_.bindOutput<uint32_t>(0, 1);
  rig_.bind(1, rig_.describe(counter));
  std::span copy = rig_.bindOutput<uint32_t>(2, 1);
  inEachMode([&] {
    auto increment = rig_.compile(compileGlsl(kResult + std::string("void main() { ++result[0]; }")));
    auto read = rig_.compile(compileGlsl(R"(
      layout(binding = 1) uniform Counter { uint counter; };
      layout(binding = 2) buffer Copy { uint copy; };
      void main() { copy = counter; })"));
    for (uint32_t start : {10, 20}) {
      require(rig_.device().transfers().fill(rig_.addressOf(counter.data()), start, 1));
      rig_.dispatch(*read);
      EXPECT_EQ(copy[0], start);
      rig_.dispatch(*increment);
      rig_.dispatch(*read);
      EXPECT_EQ(copy[0], start + 1);
    }
  });
}

TEST_P(Push, ADeviceAddressIsFollowedOnlyIfTheShaderIsSureTo) {
  auto shader = [](const std::string& body) {
    return kReference + std::string(kResult) +
           "layout(push_constant) uniform Pushed { uvec2 address; uint offset; }; void main() {" + body + "}";
  };
  struct Constants {
    uint64_t address;
    uint32_t offset;
  };
  const std::string always = shader("result[0] = Constants(address).second;");
  const std::string carried = shader(R"(
    uint carry, low = uaddCarry(address.x, offset, carry);
    result[0] = Constants(uvec2(low, address.y + carry)).second;)");
  const std::string sometimes = shader("if (offset != 0) result[0] = Constants(address).second;");
  const uint64_t address = rig_.addressOf(rig_.upload(Words{1, 2, 3, 4, 5, 6}).data());
  inEachMode([&] {
    rig_.push(Constants{address, 16});
    EXPECT_THAT(resultOf(always, 1), ElementsAre(2));
    EXPECT_THAT(resultOf(carried, 1), ElementsAre(6));
    EXPECT_THAT(resultOf(sometimes, 1), ElementsAre(2));
    for (uint64_t bad : {uint64_t{0}, kWildAddress}) {
      rig_.push(Constants{bad, 0});
      EXPECT_THAT(resultOf(sometimes, 1), ElementsAre(0));
    }
    rig_.dispatch(always, {1, 0, 1});
  });
  EXPECT_THAT(statisticsOf(always), HasSubstr("pushed words: 1\n"));
  EXPECT_THAT(statisticsOf(carried), HasSubstr("pushed words: 1\n"));
  EXPECT_THAT(statisticsOf(sometimes), Not(HasSubstr("pushed words")));
}

TEST_P(Push, MemoryThatTheLaunchWritesIsPulled) {
  const std::string shader = kResult + std::string(R"(
    layout(buffer_reference, std430) readonly buffer Source { uint word; };
    layout(buffer_reference, std430) buffer Target { uint word; };
    layout(push_constant) uniform Pushed { Source source; Target target; };
    void main() { target.word += 5; result[0] = source.word; })");
  inEachMode([&] {
    const uint64_t address = rig_.addressOf(rig_.upload(Words{2}).data());
    rig_.push(std::array{address, address});
    EXPECT_THAT(resultOf(shader, 1), ElementsAre(7));
  });
}

TEST_P(Push, ShadersOfAPipelineEachGetTheirOwnWords) {
  bindCounting(3, 16);
  declarations_ = "layout(binding = 3) uniform Rows4 { uvec4 at[4]; };\n";
  scene_ = {{{wall(1, kNotOpaque)}}};
  inEachMode([&] {
    build({.rayGeneration = {"emit(at[0].y); TRACE(0, 0, 0); MISS(id % 2, 0); emit(at[0].y + at[3].w);"},
           .miss = {{"emit(at[1].x);"}, {"emit(at[1].y); emit(at[0].y);"}},
           .hit = {{"emit(at[2].x);", "emit(at[2].z);"}}});
    expectEach([](int id) { return id % 2 ? row(1, 10, 8, 5, 1, 16) : row(1, 10, 8, 4, 16); });
  });
}

TEST_P(Push, ShadersThatDoNotRunFollowNoAddress) {
  declarations_ =
      kReference + std::string("layout(push_constant) uniform Pushed { Constants good, wild; };\n");
  rig_.push(std::array{rig_.addressOf(rig_.upload(Words{1, 2}).data()), kWildAddress});
  std::span result = rig_.bindOutput<uint32_t>(0, 1);
  auto compile = [&](const char* pointer, Stage stage) {
    const Spirv code =
        compileGlsl(declarations_ + kResult + "void main() { result[0] = " + pointer + ".second; }", stage);
    return ShaderGroup{valueOf(compileShader(rig_.device(), rig_.root(), {code}))};
  };
  const std::array groups{compile("wild", Stage::RayGeneration), compile("good", Stage::RayGeneration),
                          compile("wild", Stage::Miss)};
  auto pipeline = valueOf(rig_.device().link(groups));
  const uint64_t record = rig_.addressOf(rig_.upload(std::vector{pipeline->identifier(1)}).data());
  require(rig_.tryLaunch(*pipeline, {.rayGeneration = {record, sizeof(ShaderIdentifier)}}));
  EXPECT_THAT(result, Each(2));
}

TEST_P(Push, TheDefaultModeIsTheOneThatPushesMost) {
  bindCounting(1, 4);
  rig_.bindArray(2, std::vector<abi::BufferDescriptor>(2));
  rig_.bindOutput<uint32_t>(0, 1);
  auto statisticsOfSum = [&](const std::string& sum) {
    return statisticsOf(kResult + std::string(R"(
      layout(binding = 1) uniform Bound { uvec4 rows[256]; };
      layout(binding = 2) uniform Bindless { uvec4 row; } array[2];
      void main() { result[0] = )") +
                        sum + "; }");
  };
  EXPECT_THAT(statisticsOfSum("rows[0].x + rows[100].x + rows[200].x + array[1].row.x"),
              HasSubstr("pushed words: 3\n"));
  EXPECT_THAT(statisticsOfSum("rows[0].x + array[1].row.x"), HasSubstr("pushed words: 2\n"));
}

TEST_P(Push, NoPushedValueIsSpilled) {
  bindCounting(1, 4);
  rig_.bindOutput<uint32_t>(0, 4);
  const std::string statistics = statisticsOf(kResult + std::string(R"(
    layout(binding = 1) uniform Block { uvec4 words; };
    layout(push_constant) uniform Pushed { uint word; };
    layout(location = 0) callableDataEXT uint data;
    void main() {
      uvec4 before = words;
      uint pushed = word;
      executeCallableEXT(before.x + pushed, 0);
      result[before.y] = before.x + before.z + before.w + pushed;
    })"),
                                              Stage::RayGeneration);
  EXPECT_THAT(statistics, HasSubstr("pushed words: 4\n"));
  EXPECT_THAT(statistics, HasSubstr("spills: 0 values"));
}

TEST(Gather, AddsADynamicOffsetBeforeItChecksTheRange) {
  const Words words{10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21};
  const abi::BufferDescriptor table[] = {{}, {uint64_t(words.data()), 40}};
  const uint32_t root[] = {32, uint32_t(uint64_t(table)), uint32_t(uint64_t(table) >> 32)};
  const abi::PushedBuffer buffer{.addressWord = 1, .descriptor = sizeof table[0], .offsetWord = 0};
  EXPECT_EQ(abi::gather({buffer, 4}, root), 19);
  EXPECT_EQ(abi::gather({buffer, 4, 8}, root), 0);
  EXPECT_EQ(abi::gather({buffer, 8}, root), 0);
}

TEST(Gather, ExtendsASignedOffset) {
  const Words words{10, 11, 12, 13};
  const auto third = uint64_t(&words[2]);
  const uint32_t root[] = {uint32_t(third), uint32_t(third >> 32), uint32_t(-8)};
  EXPECT_EQ(abi::gather({{.offsetWord = 2, .hasSignedOffset = 1}, 4}, root), 11);
}

}  // namespace
}  // namespace rl::test
