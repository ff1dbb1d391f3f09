// The inputs of tests are the seeds of the fuzzers: see scripts/fuzz.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

namespace rl::test {

// Saves an input for the program fuzz-TARGET, if RAYLATHE_FUZZ_SEEDS names a folder.
template <class T>
void keepSeed(std::string_view target, const T& input) {
  const char* seeds = std::getenv("RAYLATHE_FUZZ_SEEDS");
  if (!seeds) return;
  const std::string_view bytes(reinterpret_cast<const char*>(input.data()), std::span(input).size_bytes());
  const std::filesystem::path folder = std::filesystem::path(seeds) / target;
  std::filesystem::create_directories(folder);
  std::ofstream(folder / std::to_string(std::hash<std::string_view>()(bytes)), std::ios::binary) << bytes;
}

}  // namespace rl::test
