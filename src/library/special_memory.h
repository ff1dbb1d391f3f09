// Memory for what Buffer and Image offer beside their plain `create`.
#pragma once

#include "device/device.h"

namespace raylathe {

// Zeroed host memory, which ends shortly before addresses that fault.
Result<std::unique_ptr<rl::Memory>> allocateGuarded(uint64_t size);

// Keeps fresh memory on the host out of huge pages, of which one write would take 2 MiB.
void makeSparse(const rl::Memory& memory, uint64_t size);

}  // namespace raylathe
