// Reads the settings for looking inside shaders, and fits them to the others.
#pragma once

#include <string_view>

#include "runtime/settings.h"

namespace rl {

// Empty if it is not set, or if the process has more rights than the user who set it.
std::string_view setting(const char* name);

// False if it is not set.
Result<bool> switchNamed(const char* name);

Result<InspectSettings> inspectSettingsFromEnvironment();

// Gives a debugger the scalar target and one thread, unless they were chosen. Refuses what cannot be
// combined.
Result<Settings> settleInspection(Settings settings);

}  // namespace rl
