#pragma once

#include <memory>

#include "debug/settings.h"
#include "device/device.h"
#include "device/target.h"

namespace rl {

struct Settings {
  Target target = Target::Host;
  unsigned threads = 0;         // 0 for every available processor
  bool checksEachPass = false;  // for tests: the verifier and the lint follow every pass
  std::string cacheFolder;      // for compiled shaders; empty to keep none
  PushMode pushMode = PushMode::Default;
  debug::Settings debugging;
};

// RAYLATHE_CACHE_DIR, or else the place that the XDG base directory specification gives. Empty if it is off.
std::string cacheFolderFromEnvironment();

// Reads the variables whose names start with RAYLATHE_. An unknown value is an error.
Result<Settings> settingsFromEnvironment();

// Fails if this machine cannot run the target.
Result<std::unique_ptr<Device>> openDevice(const Settings& settings);

}  // namespace rl
