// A handle stays a resource and an index until it is used.
#pragma once

#include "frontend/dxil/operations.h"

namespace rl::dxil {

const Declaration& resourceAt(const Call& c, unsigned operand);

// Requires a resource for which `fits` holds, and that can be written if the call writes.
Location locate(Call& c, unsigned operand, bool fits, bool isForWriting = false);

}  // namespace rl::dxil
