// Reads shaders that use most of SPIR-V, and then corrupt copies of them. Reading verifies what it accepts.
#include <random>

#include "spirv/modules.h"

namespace rl::spirv {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr int kMutantsPerShader = 600;

class Mutator {
 public:
  explicit Mutator(Words original) : original_(std::move(original)) {
    for (size_t start = kHeaderWords; start < original_.size(); start += original_[start] >> 16)
      starts_.push_back(start);
  }

  // Most changes keep the framing, so that they reach the deeper checks.
  Words next() {
    Words words = original_;
    for (size_t changes = 1 + below(2); changes--;) mutate(words);
    if (below(50) == 0) words.resize(below(words.size()));
    return words;
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  void mutate(Words& words) {
    constexpr uint32_t kNop = 1 << 16;
    constexpr uint32_t kExtremes[] = {0, 1, 64, 65, 0xffff, 0x7fffffff, 0x80000000, 0xfffffffe, 0xffffffff};
    size_t start = starts_[below(starts_.size())];
    size_t size = original_[start] >> 16;
    uint32_t& operand = words[start + (size > 1 ? 1 + below(size - 1) : 0)];
    switch (below(8)) {
      case 0:  // another id
        operand = below(original_[3]);
        break;
      case 1:  // a neighbouring id or enumerant
        operand += below(9) - 4;
        break;
      case 2:
        operand = kExtremes[below(std::size(kExtremes))];
        break;
      case 3:  // another instruction's opcode
        words[start] = size << 16 | (original_[starts_[below(starts_.size())]] & 0xffff);
        break;
      case 4:  // a related opcode
        words[start] += below(9) - 4;
        break;
      case 5:  // no last operand
        words[start] -= 1 << 16;
        words[start + size - 1] = kNop;
        break;
      case 6:  // no instruction
        std::fill_n(words.begin() + start, size, kNop);
        break;
      default:
        words[below(words.size())] ^= 1u << below(32);
    }
  }

  Words original_;
  std::vector<size_t> starts_;
  std::mt19937 random_{testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle) + 1u};
};

class Mutants : public testing::TestWithParam<std::pair<const char*, const char*>> {};

// For other mutants: spirv-test --gtest_filter='*Mutants*' --gtest_shuffle --gtest_repeat=N
TEST_P(Mutants, AreReadOrRefused) {
  Words original = compileFile(GetParam().first, GetParam().second);
  Reading().read(original);
  Mutator mutator(original);
  int refused = 0;
  for (int mutant = 0; mutant < kMutantsPerShader && !HasFailure(); ++mutant) {
    SCOPED_TRACE(mutant);
    Result<ShaderInterface> result = Reading().tryRead(mutator.next());
    if (result) continue;
    ++refused;
    EXPECT_THAT(result.error().kind, testing::AnyOf(ErrorKind::InvalidInput, ErrorKind::Unsupported));
  }
  EXPECT_GT(refused, kMutantsPerShader / 4);
  EXPECT_LT(refused, kMutantsPerShader);
}

// -Os gives phis and composite instructions, -g and -gV the two kinds of debug line.
INSTANTIATE_TEST_SUITE_P(
    , Mutants,
    testing::Values(std::pair{"numbers.comp", "-Os"}, std::pair{"surface.frag", "--quiet"},
                    std::pair{"mesh.vert", "--quiet"}, std::pair{"memory.comp", "--quiet"},
                    std::pair{"memory.comp", "-Os"}, std::pair{"images.comp", "--quiet"},
                    std::pair{"subgroups.comp", "-Os"}, std::pair{"queries.comp", "-g"},
                    std::pair{"surface.rchit", "--quiet"}, std::pair{"sphere.rint", "-g"},
                    std::pair{"alpha.rahit", "--quiet"}, std::pair{"nvidia.rgen", "-gV"}));

}  // namespace
}  // namespace rl::spirv
