// A libcuda.so.1 whose memory is the host's, whose kernels do nothing, and which fails when it is told to.
#pragma once

#include <string>

namespace rl::test::mock_cuda {

// From now on `function`, named without its version, gives that CUresult. 0 mends it.
void fail(const std::string& function, int code);
void setArchitecture(int architecture);  // 90 for sm_90
// Mends every function, and makes the GPU an sm_90.
void reset();

// The contexts, streams, modules and allocations that have not been given back.
int resourcesInUse();

}  // namespace rl::test::mock_cuda
