// The extension cl_intel_rt_production. docs/opencl.md describes it.
#pragma once

#include "frontend/opencl/extension.h"

namespace rl::opencl {

// It leaves calls to kFailFunction, in kernels only.
Extension rayTracingExtension();

}  // namespace rl::opencl
