// The device that runs shaders on this machine's vector units.
#pragma once

#include "cpu/codegen/compile.h"
#include "debug/settings.h"
#include "device/device.h"

namespace rl::cpu {

// `options.machine` must run here.
Result<std::unique_ptr<Device>> createDevice(const CompileOptions& options, unsigned threads,
                                             const debug::Settings& debugging = {});

}  // namespace rl::cpu
