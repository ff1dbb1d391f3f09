// The ways to look inside running shaders. Only the CPU has them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace rl {

constexpr const char* kProfileTable = "profile.txt";
constexpr const char* kProfileHeatMap = "steps.pfm";

struct InspectSettings {
  using Id = std::array<uint32_t, 3>;

  // The invocation whose rays are logged, and the only one that a debugger sees.
  std::optional<Id> pixel;
  // Which of its runs are logged, counting from 1 those that trace or call.
  uint64_t firstLogged = 1, lastLogged = 1;
  std::string jsonFile, objFile;  // for the log; may be empty

  bool profiles = false;
  std::string profileFolder;  // for the two files above; if empty, the table goes to standard error

  std::optional<uint64_t> shuffleSeed;

  bool servesDebugger = false;    // needs the scalar target
  bool looksForDebugger = false;  // serves one if the target is scalar and it is attached
  bool writesPerfMap = false;

  // Whether each shader must run by itself, and not inlined into its caller.
  bool keepsShadersApart() const { return pixel || profiles || servesDebugger || writesPerfMap; }
};

}  // namespace rl
