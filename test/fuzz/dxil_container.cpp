// The framing of DXIL containers. Their parts have fuzzers of their own.
#include "dxil_support/containers.h"
#include "frontend/dxil/container.h"
#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

std::vector<std::string> examples() {
  return {test::packParts({test::rootSignaturePart({}), test::runtimeDataPart({}), {"SFI0", "12345678"}}),
          test::packDxil("!dx.shaderModel = !{!0}\n!0 = !{!\"cs\", i32 6, i32 6}")};
}

bool accepts(std::string_view input) {
  const Result<dxil::Parts> parts = dxil::findParts(input);
  if (!parts) return false;
  for (auto part :
       {parts->program, parts->debugProgram, parts->reflection, parts->runtimeData, parts->rootSignature})
    expect(!part || (part->begin() >= input.begin() && part->end() <= input.end()),
           "a part lies outside its container");
  return true;
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz
