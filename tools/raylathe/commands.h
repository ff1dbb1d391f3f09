// The subcommands, and what the command line tells each.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/result.h"

namespace rl::tool {

enum class ToneMap { Clamp, Filmic };

struct RunOptions {
  std::vector<std::string> shaders;
  std::vector<std::vector<std::string>> hitGroups;  // a pattern of material names, then shaders
  std::vector<std::string> boxes;                   // patterns of material names
  std::string scene;
  uint32_t width = 800;
  uint32_t height = 600;
  uint32_t samples = 1;
  ToneMap toneMap = ToneMap::Clamp;
  std::string target;  // empty for the environment's
  std::string output = "out.png";
};

Status run(const RunOptions& options);

struct CompileOptions {
  std::vector<std::string> shaders;
  std::string target = "host";
  std::string emit;  // "ir", "asm", or empty for assembly unless statistics are asked for
  bool statistics = false;
  std::string output;  // empty for standard output
};

Status compile(const CompileOptions& options);

// Replaces this process. If it cannot, it says why and returns the status that a shell would.
int exec(std::vector<std::string> command);

// Writes a line on standard error, after the command's name.
void report(const std::string& message);

}  // namespace rl::tool
