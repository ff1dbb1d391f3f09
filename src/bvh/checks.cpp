#include "bvh/checks.h"

#include "bvh/build.h"

namespace rl::bvh {

Contents::Contents(const BuildInput& input) {
  for (const Geometry& geometry : input.geometries) count += geometry.count;
  if (input.level == Level::Top)
    leafKind = abi::kChildInstance;
  else if (!input.geometries.empty() && std::holds_alternative<Boxes>(input.geometries[0].data))
    leafKind = abi::kChildBox;
}

Status checkInput(const BuildInput& input) {
  Contents contents(input);
  if (input.geometries.size() > (contents.isTop() ? 1 : kMaxGeometries))
    return invalidInput("an acceleration structure has too many geometries: ", input.geometries.size());
  if (size_t limit = contents.isTop() ? kMaxInstances : kMaxPrimitives; contents.count > limit)
    return invalidInput("an acceleration structure has ", contents.count, " primitives, and the limit is ",
                        limit);
  for (const Geometry& geometry : input.geometries) {
    if (std::holds_alternative<Instances>(geometry.data) != contents.isTop())
      return invalidInput(
          "a top-level acceleration structure holds instances, and a bottom-level one does not");
    if (geometry.data.index() != input.geometries[0].data.index())
      return invalidInput("an acceleration structure mixes triangles and boxes");
  }
  return {};
}

Status checkStorage(uint64_t address, size_t size, size_t needed) {
  if (address % kStorageAlignment != 0)
    return invalidInput("an acceleration structure's storage is not aligned to ", kStorageAlignment,
                        " bytes");
  if (size >= needed) return {};
  return invalidInput("an acceleration structure needs ", needed, " bytes of storage and has ", size);
}

Status checkScratch(size_t size, size_t needed) {
  if (size >= needed) return {};
  return invalidInput("an acceleration structure needs ", needed, " bytes of scratch memory and has ", size);
}

Error mismatchedUpdate() {
  return invalidInput("an update's geometries differ in kind or count from those of the build");
}

}  // namespace rl::bvh
