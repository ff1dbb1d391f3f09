// SPIR-V modules. Whatever is accepted must be valid shader IR.
#include <llvm/IR/Verifier.h>
#include <spirv-tools/libspirv.hpp>

#include <random>

#include "frontend/spirv/reader.h"
#include "fuzz/target.h"
#include "ir/checks.h"
#include "ir/lint.h"
#include "ir/shader.h"

namespace rl::fuzz {
namespace {

using Words = std::vector<uint32_t>;

constexpr size_t kGeneratorWord = 2, kHeaderWords = 5;

Words wordsOf(std::string_view bytes) {
  Words words(bytes.size() / 4);
  bytes.copy(reinterpret_cast<char*>(words.data()), 4 * words.size());
  return words;
}

std::vector<std::string> examples() {
  Words words;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_3)
      .Assemble(R"(OpCapability Shader
        OpEntryPoint GLCompute %main "main"
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %main = OpFunction %void None %action
        %start = OpLabel
        OpReturn
        OpFunctionEnd)",
                &words);
  return {{reinterpret_cast<const char*>(words.data()), 4 * words.size()}};
}

bool accepts(std::string_view input) {
  const Words words = wordsOf(input);
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module = ir::createModule("fuzz", context);
  // The reader ignores this word, so it is free to choose the mode.
  if (words.size() > kGeneratorWord && words[kGeneratorWord] % 2 == 0) ir::askForChecks(*module, 0);
  if (auto interface = spirv::read(words, {}, *module); !interface) {
    expect(interface.error().kind != ErrorKind::Internal, interface.error().message);
    return false;
  }
  expect(!llvm::verifyModule(*module, &llvm::errs()), "the translation is not valid LLVM IR");
  if (Status linted = ir::lint(*module); !linted) expect(false, linted.error().message);
  return true;
}

// Changes one instruction and keeps the framing, which a change of bytes seldom does.
void mutateInstruction(Words& words, std::minstd_rand& random) {
  constexpr uint32_t kExtremes[] = {0, 1, 8, 16, 64, 65, 0xffff, 1 << 20, 0x7fffffff, 0x80000000, 0xffffffff};
  std::vector<std::span<uint32_t>> all;
  for (auto rest = std::span(words).subspan(kHeaderWords); !rest.empty();
       rest = rest.subspan(all.back().size()))
    all.push_back(rest.first(std::clamp<size_t>(rest[0] >> 16, 1, rest.size())));
  std::span<uint32_t> chosen = all[random() % all.size()], other = all[random() % all.size()];
  const size_t index = chosen.size() > 1 ? 1 + random() % (chosen.size() - 1) : 0;
  const auto start = words.begin() + (chosen.data() - words.data());
  switch (random() % 10) {
      // clang-format off
    case 0: chosen[index] += random() % 9 - 4; break;
    case 1: chosen[index] = kExtremes[random() % std::size(kExtremes)]; break;
    case 2: chosen[index] = random() % 100; break;
    case 3: chosen[0] += random() % 17 - 8; break;
    case 4: chosen[0] = (chosen[0] & ~0xffff) | (other[0] & 0xffff); break;
    case 5: chosen[0] -= 1 << 16; words.erase(start + index); break;
    case 6: chosen[0] += 1 << 16; words.insert(start + chosen.size(), other.back()); break;
    case 7: words.erase(start, start + chosen.size()); break;
    default: chosen[index] = other[std::min<size_t>(1 + random() % 2, other.size() - 1)];  // mostly an id
      // clang-format on
  }
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(char* data, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  Words words = wordsOf({data, size});
  if (words.size() <= kHeaderWords || random() % 4 == 0) return LLVMFuzzerMutate(data, size, room);
  mutateInstruction(words, random);
  words[kGeneratorWord] = random();
  return std::string_view(reinterpret_cast<const char*>(words.data()), 4 * words.size()).copy(data, room);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace rl::fuzz
