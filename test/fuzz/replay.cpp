// Stands in for libFuzzer: runs the target on each file named, and ignores options.
#include <cstdint>
#include <fstream>
#include <span>
#include <sstream>

#include "fuzz/target.h"

extern "C" int LLVMFuzzerInitialize(int*, char***);  // NOLINT(readability-identifier-naming)

int main(int count, char** words) {
  LLVMFuzzerInitialize(&count, &words);
  for (std::string path : std::span(words, count).subspan(1)) {
    if (path.starts_with('-')) continue;
    std::ifstream file(path, std::ios::binary);
    rl::fuzz::expect(file.is_open(), "cannot read " + path);
    std::printf("%s\n", path.c_str());
    rl::fuzz::kTarget.accepts((std::ostringstream() << file.rdbuf()).str());
  }
}
