#pragma once

#include "frontend/spirv/names.h"

namespace rl::spirv {

bool isSupported(spv::Capability capability);

}  // namespace rl::spirv
