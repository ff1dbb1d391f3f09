#pragma once

#include <memory>

#include "device/device.h"
#include "device/target.h"

namespace rl {

struct Settings {
  Target target = Target::Host;
  unsigned threads = 0;         // 0 for every available processor
  bool checksEachPass = false;  // for tests: the verifier and the lint follow every pass
};

// Reads RAYLATHE_TARGET and RAYLATHE_THREADS. An unknown value is an error.
Result<Settings> settingsFromEnvironment();

// Fails if this machine cannot run the target.
Result<std::unique_ptr<Device>> openDevice(const Settings& settings);

}  // namespace rl
