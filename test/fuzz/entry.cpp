// libFuzzer's way into a target.
#include <cstdint>

#include "fuzz/target.h"
#include "support/fuzz_seeds.h"

using namespace rl::fuzz;

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  for (const std::string& example : kTarget.examples()) {
    expect(kTarget.accepts(example), "a valid input is refused");
    expect(!kTarget.accepts(example.substr(0, example.size() / 2)), "half an input is accepted");
    rl::test::keepSeed(kTarget.name, example);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kTarget.accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
