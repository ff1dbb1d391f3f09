#include "device/ray_rules.h"

#include <algorithm>
#include <cstring>

#include "support/align.h"

namespace rl {
namespace {

constexpr uint64_t kMostStack = 64 << 20;

void explainRecord(std::ostream& text, Stage stage, uint64_t record, const abi::DispatchGlobals& globals) {
  const abi::ShaderTable& table = abi::tableOf(globals, stage);
  text << (&table == &globals.hit ? "hit" : stageName(stage)) << " record " << record;
  if (abi::RecordTable(table).holds(record))
    text << " holds no handle of a " << stageName(stage) << " shader of this pipeline";
  else
    text << " is outside its table, which has " << (table.address ? table.size : 0)
         << " bytes and a stride of " << table.stride;
}

}  // namespace

uint64_t FrameSizes::defaultStackSize(uint32_t recursionDepth) const {
  auto largest = [&](Stage stage) { return largest_[size_t(stage)]; };
  uint64_t traced = std::max(largest(Stage::ClosestHit), largest(Stage::Miss));
  // Any-hit and intersection shaders run at the deepest level too.
  uint64_t last = std::max({traced, largest(Stage::AnyHit), largest(Stage::Intersection)});
  return largest(Stage::Compute) + largest(Stage::RayGeneration) +
         (recursionDepth ? (recursionDepth - 1) * traced + last : 0) + 2 * largest(Stage::Callable);
}

Result<uint32_t> FrameSizes::stackSizeOf(const Launch& launch) const {
  uint64_t size = std::max<uint64_t>(launch.stackSize, defaultStackSize(launch.maxRecursionDepth));
  if (size > kMostStack)
    return makeError(ErrorKind::DeviceLost, "a stack of ", size, " bytes is past the limit of ", kMostStack);
  return uint32_t(alignUp(size, abi::kFrameAlignment));
}

LaunchedPart partOf(const Launch& launch) {
  LaunchedPart part{};
  for (size_t axis = 0; axis < part.size.size(); ++axis) {
    const uint64_t first = launch.firstWorkgroup[axis];
    const uint64_t end = std::min<uint64_t>(first + launch.size[axis], launch.partEnd[axis]);
    part.first[axis] = std::max<uint64_t>(first, launch.partBegin[axis]);
    part.size[axis] = end - std::min<uint64_t>(end, part.first[axis]);
  }
  return part;
}

abi::DispatchGlobals globalsOf(const Launch& launch, uint32_t stackSize) {
  return {.size = {launch.size[0], launch.size[1], launch.size[2]},
          .maxRecursionDepth = launch.maxRecursionDepth,
          .rayGeneration = launch.rayGeneration,
          .miss = launch.miss,
          .hit = launch.hit,
          .callable = launch.callable,
          .stackSize = stackSize,
          .skipFlags = launch.skipFlags};
}

ShaderIdentifier toBytes(abi::Identifier identifier) {
  ShaderIdentifier bytes{};
  std::memcpy(bytes.data(), &identifier, sizeof identifier);
  return bytes;
}

std::string describe(const abi::Fault& fault, const abi::DispatchGlobals& globals) {
  using enum abi::Fault::Kind;
  std::ostringstream text;
  if (fault.kind == BadRecord)
    explainRecord(text, fault.stage, fault.record, globals);
  else if (fault.kind == FullStack)
    text << "the stack of " << globals.stackSize
         << " bytes is full; set a larger ray-tracing pipeline stack size";
  else if (fault.kind == TooDeep)
    text << "traces nest deeper than the pipeline's recursion depth of " << globals.maxRecursionDepth;
  else
    text << "a shader reaches past the end of its caller's payload";
  return text.str();
}

Error explain(const abi::Fault& fault, const abi::DispatchGlobals& globals) {
  std::ostringstream text;
  text << describe(fault, globals);
  if (fault.kind != abi::Fault::Kind::BadRecord || fault.stage != Stage::RayGeneration)
    text << " (launch ID " << fault.id[0] << ", " << fault.id[1] << ", " << fault.id[2] << ")";
  return {ErrorKind::DeviceLost, text.str()};
}

}  // namespace rl
