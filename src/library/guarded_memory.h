#pragma once

#include "device/device.h"

namespace raylathe {

// Zeroed host memory, which ends shortly before addresses that fault.
Result<std::unique_ptr<rl::Memory>> allocateGuarded(uint64_t size);

}  // namespace raylathe
