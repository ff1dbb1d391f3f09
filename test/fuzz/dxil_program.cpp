// DXIL programs, as LLVM's text. Changed bitcode would only exercise LLVM's reader, which it can crash.
#include "dxil_support/containers.h"
#include "frontend/dxil/reader.h"
#include "fuzz/mutate_assembly.h"
#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

std::vector<std::string> examples() {
  return {R"(define void @main() { ret void }
    !dx.shaderModel = !{!0}
    !dx.entryPoints = !{!1}
    !0 = !{!"cs", i32 6, i32 6}
    !1 = !{ptr @main, !"main", null, null, !{i32 4, !{i32 8, i32 1, i32 1}}})"};
}

bool accepts(std::string_view input) {
  std::string bytes;
  try {
    bytes = test::packParts({test::programPart(std::string(input))});
  } catch (const std::invalid_argument&) {
    return false;
  }
  Result<dxil::Container> container = dxil::readContainer(bytes);
  return container && std::ranges::count_if(container->entries, [&](const dxil::Export& entry) {
           Result<dxil::ShaderNeeds> needs = dxil::examine(*container, entry);
           if (!needs) expect(needs.error().kind != ErrorKind::Internal, needs.error().message);
           return bool(needs);
         });
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t room, unsigned seed) {
  const std::string mutant = mutateAssembly({data, size}, seed);
  return mutant.size() <= room ? mutant.copy(data, room) : size;
}

}  // namespace rl::fuzz
