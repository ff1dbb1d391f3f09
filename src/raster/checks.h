// Refuses what the rasteriser cannot draw.
#pragma once

#include "device/drawing.h"

namespace rl::raster {

Status check(const draw::Targets& targets);
Status check(const draw::Targets& targets, const draw::State& state, const draw::Draw& draw);

}  // namespace rl::raster
