// Reads the settings for looking inside shaders, and fits them to the others.
#pragma once

#include "runtime/settings.h"

namespace rl {

Result<InspectSettings> inspectSettingsFromEnvironment();

// Gives a debugger the scalar target and one thread, unless they were chosen. Refuses what cannot be
// combined.
Result<Settings> settleInspection(Settings settings);

}  // namespace rl
