// All the ways to debug shaders. Only the CPU has them.
#pragma once

#include <cstdint>
#include <string>

#include "device/inspect_settings.h"

namespace rl::debug {

constexpr uint32_t kDefaultStepLimit = 20'000'000;

struct Settings {
  bool checks = false;
  uint32_t stepLimit = kDefaultStepLimit;
  std::string reportLog;  // a file to which reports are appended as they are made; may be empty
  InspectSettings inspect;
};

}  // namespace rl::debug
