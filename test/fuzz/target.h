// What each fuzzer defines.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace rl::fuzz {

struct Target {
  const char* name;
  std::vector<std::string> (*examples)();  // valid inputs
  bool (*accepts)(std::string_view input);
};

extern const Target kTarget;

// A fuzzer notices nothing but a crash.
inline void expect(bool holds, const std::string& complaint) {
  if (holds) return;
  std::fprintf(stderr, "fuzz-%s: %s\n", kTarget.name, complaint.c_str());
  std::abort();
}

}  // namespace rl::fuzz
