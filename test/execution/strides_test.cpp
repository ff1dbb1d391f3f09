// Accesses whose lanes are neighbours, or only look as if they were, give what one lane at a time gives.
#include <numeric>
#include <random>

#include "cpu/cpu_device.h"
#include "execution/execution.h"
#include "support/seeds.h"

namespace rl::test {
namespace {

constexpr uint32_t kWorkgroups = 3, kAccesses = 6, kInputWords = 301;

class IndexGenerator {
 public:
  explicit IndexGenerator(uint32_t seed) : random_(seed) {}

  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  // E is a smaller expression, U a value that only the launch knows, and C a constant.
  std::string index(int depth) {
    if (depth == 0) return pick({"i", "i", "gl_LocalInvocationID.x", "gl_LocalInvocationID.y", "carried"});
    std::string text = pick({"E + U",
                             "E - U",
                             "E + U",
                             "U - E",
                             "E + E",
                             "E * C",
                             "E + C",
                             "E - C",
                             "E / C",
                             "E % C",
                             "E >> 1",
                             "E / U",
                             "E % U",
                             "min(E, U)",
                             "max(E, U)",
                             "E & 63u",
                             "E * 4u | 1u",
                             "E < U ? E : U",
                             "clamp(int(E) - 5, 0, int(U))",
                             "int(E) / (int(U) - 9)",
                             "(uint64_t(E) + U) >> 1",
                             "E"});
    std::string filled = "uint(";
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == 'E')
        filled += index(depth - 1);
      else if (text[at] == 'U')
        filled += pick({"u[0]", "u[1]", "u[1]", "u[2]", "u[3]", "u[4]"});
      else
        filled += text[at] == 'C' ? pick({"2u", "3u", "8u", "16u"}) : text.substr(at, 1);
    }
    return filled + ")";
  }

  std::string condition() { return pick({"true", "true", "true", "i > 2", "i % 16 != 7", "i < 45"}); }

 private:
  std::mt19937 random_;
};

std::string shaderFor(uint32_t seed) {
  IndexGenerator generate(seed);
  std::string text = "layout(" +
                     generate.pick({"local_size_x = 32", "local_size_x = 8, local_size_y = 4",
                                    "local_size_x = 4, local_size_y = 8", "local_size_x = 20",
                                    "local_size_x = 6, local_size_y = 3"}) +
                     R"() in;
    layout(binding = 0) buffer Words { uint words[]; };
    layout(binding = 0) buffer Quads { uvec4 quads[]; };
    layout(binding = 0) buffer Shorts { uint16_t shorts[]; };
    layout(binding = 0) buffer Longs { uint64_t longs[]; };
    layout(binding = 1) buffer Results { uint results[]; };
    layout(push_constant) uniform Push { uint u[5]; };
    const uint kSize = gl_WorkGroupSize.x * gl_WorkGroupSize.y;
    shared uint common_[kSize];
    void main() {
      uint i = gl_WorkGroupID.x * kSize + gl_LocalInvocationIndex, carried = i + words[0] % 4;
      common_[gl_LocalInvocationIndex] = i * 7;
      barrier();
  )";
  for (uint32_t access = 0; access < kAccesses; ++access) {
    std::string load = generate.pick({"words[X]", "words[X]", "quads[X].x + quads[X].w", "uint(shorts[X])",
                                      "uint(longs[X] >> 9)", "common_[X % kSize]"});
    // The first store starts before the buffer, and the last ends after it.
    text += "if (" + generate.condition() + ") results[" + std::to_string(access) +
            " * 96 + i - 3] = " + substitute(load, "X", generate.index(1 + access % 3)) + ";\n" +
            generate.pick({"", "barrier();", "if (i > 9) carried += u[0];"});
  }
  return text + "}";
}

Words resultsOf(const Spirv& shader, const cpu::Machine& machine) {
  Rig rig(valueOf(cpu::createDevice({machine, /*checksEachPass=*/true}, 1)));
  Words inputs(kInputWords);
  std::iota(inputs.begin(), inputs.end(), 0);
  std::ranges::transform(inputs, inputs.begin(), hash);
  rig.bindInput(0, inputs);
  std::span<uint32_t> results = rig.bindOutput<uint32_t>(1, kAccesses * 96 - 7);
  rig.push(std::array<uint32_t, 5>{3, 40, 0xfffffffb, 0x7ffffffd, 0x3ffffffd});
  rig.dispatch(*rig.compile(shader), {kWorkgroups, 1, 1});
  return {results.begin(), results.end()};
}

TEST(Strides, EveryWidthAgreesWithOneLane) {
  forEachSeed(12, [](uint32_t seed) {
    const std::string text = shaderFor(seed);
    const Spirv shader = compileGlsl(text);
    const Words expected = resultsOf(shader, cpu::machineFor(Target::Scalar));
    ASSERT_GT(std::ranges::count_if(expected, std::identity()), 0) << text;
    for (const cpu::Machine& machine : {hostWith(8), hostWith(16), cpu::machineFor(Target::Host)})
      ASSERT_EQ(resultsOf(shader, machine), expected) << machine.lanes << " lanes\n" << text;
  });
}

using WideOperations = Execution;
RL_ON_EACH_TARGET(WideOperations);

TEST_P(WideOperations, QuotientsAreExactNextToWholeNumbers) {
  auto emitted = run(R"(
    void main() {
      uint divisor = max(hash(id) >> id % 32, 2), whole = 0xffffffffu / divisor * divisor;
      emit(whole / divisor); emit((whole - 1) / divisor); emit((whole - 1) % divisor);
      emit(int(whole) / (int(divisor) | 2) * int(int(divisor) > 0));
    })",
                     {64, 8});
  expectEach(emitted, [](uint32_t id) -> Words {
    const uint32_t divisor = std::max(hash(id) >> id % 32, 2u), whole = UINT32_MAX / divisor * divisor;
    return {whole / divisor, whole / divisor - 1, divisor - 1,
            int32_t(divisor) > 0 ? uint32_t(int32_t(whole) / int32_t(divisor | 2)) : 0};
  });
}

TEST_P(WideOperations, AtomicsOnOneAddressCountOnlyActiveLanes) {
  std::span<uint32_t> totals = rig_.bindInput<uint32_t>(0, {0, UINT32_MAX, 0, UINT32_MAX});
  auto emitted = run(R"(
    layout(binding = 0) buffer Totals { uint sum, least, mixed, common_; };
    void main() {
      if (id % 3 == 0) return;
      emit(atomicAdd(sum, id));
      atomicMin(least, id);
      atomicXor(mixed, hash(id));
      atomicAnd(common_, id | 0x700);
    })");
  // Each invocation has claimed a range of its own length, and together they leave no gap.
  std::map<uint32_t, uint32_t> lengths;
  uint32_t end = 0, mixed = 0;
  for (uint32_t id = 0; id < emitted.size(); ++id)
    if (id % 3) lengths[emitted[id].at(0)] = id;
  for (auto [start, id] : lengths) {
    EXPECT_EQ(start, std::exchange(end, end + id));
    mixed ^= hash(id);
  }
  EXPECT_EQ(lengths.size(), 40u);
  EXPECT_THAT(totals, testing::ElementsAre(end, 1, mixed, 0x700));
}

}  // namespace
}  // namespace rl::test
