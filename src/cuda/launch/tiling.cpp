#include "cuda/launch/tiling.h"

#include "device/ray_rules.h"
#include "support/align.h"

namespace rl::cuda {

Result<Tiling> tilingOf(const Program& program, const Launch& launch) {
  Tiling tiling{};
  const LaunchedPart part = partOf(launch);
  bool fits = true;
  for (size_t axis = 0; axis < 3; ++axis) {
    uint32_t extent = program.plan().workgroupSize[axis];
    tiling.first[axis] = part.first[axis] * extent;
    fits &= !__builtin_mul_overflow(part.size[axis], extent, &tiling.size[axis]);
  }
  if (program.kind() == KernelKind::Workgroups) return tiling;

  // 8 by 4 invocations, or flatter if the launch is.
  tiling.widthBits = tiling.size[1] >= 4 ? 3 : tiling.size[1] >= 2 ? 4 : 5;
  tiling.columns = divideUp(tiling.size[0], 1u << tiling.widthBits);
  tiling.rows = divideUp(tiling.size[1], kWarpSize >> tiling.widthBits);
  fits &= !__builtin_mul_overflow(uint64_t{tiling.columns} * tiling.rows, tiling.size[2], &tiling.count);
  if (!fits || tiling.count > kMostTiles)
    return makeError(ErrorKind::DeviceLost, "a launch of ", launch.size[0], " x ", launch.size[1], " x ",
                     launch.size[2], " is too large to trace rays");
  return tiling;
}

}  // namespace rl::cuda
