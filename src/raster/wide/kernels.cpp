// Compiled once for each instruction set.
#include "raster/kernels.h"

#include "raster/wide/coverage.h"
#include "raster/wide/depth_stencil.h"
#include "raster/wide/merge.h"
#include "raster/wide/setup.h"
#include "raster/wide/vertices.h"

namespace rl::raster::inline RL_BUILD {

extern const Kernels kKernels{fetchAttribute, projectVertices, interleaveOutputs, setUpShapes, cover,
                              pairQuads,      testFragments,   applySampleMask,   applyAlpha,  mergeColor};

}  // namespace rl::raster::inline RL_BUILD
