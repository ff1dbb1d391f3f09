#pragma once

#include "debug/session.h"
#include "device/device.h"

namespace rl::debug {

// Cuts each binding table short where its buffer ends. One that starts in no live buffer is reported, and
// becomes empty.
Launch withLiveTables(Session& session, Launch launch);

}  // namespace rl::debug
