#include "library/program_state.h"
#include "support/align.h"
#include "support/result.h"

namespace raylathe {
namespace {

constexpr uint64_t kMaxInvocations = uint64_t{1} << 48;

}  // namespace

Result<Sides> sidesOf(const Extent& extent) {
  Sides sides{};
  double volume = 1;
  for (size_t axis = 0; axis < sides.size(); ++axis) {
    if (!std::in_range<uint32_t>(extent.sides[axis]))
      return rl::invalidInput("each side of a launch is from 0 to ", UINT32_MAX, ", and not ",
                              extent.sides[axis]);
    sides[axis] = extent.sides[axis];
    volume *= sides[axis];
  }
  if (volume > kMaxInvocations)
    return rl::unsupported("a launch has at most ", kMaxInvocations, " invocations");
  return sides;
}

Result<Program> Program::create(const Device& device, const Shader& shader, const ProgramOptions& options) {
  if (shader.stage() == Stage::Vertex || shader.stage() == Stage::Fragment)
    return rl::unsupported("vertex and fragment shaders run only through the Vulkan driver");
  if (shader.stage() == Stage::Kernel) return createKernelProgram(device, shader);
  return createComputeProgram(device, shader, options);
}

const std::vector<Parameter>& Program::parameters() const { return stateOf(*this).signature.parameters; }

bool Program::declares(std::string_view name) const { return stateOf(*this).signature.names.contains(name); }

Status Program::launch(const Extent& size, const Arguments& arguments, const LaunchOptions& options) const {
  return stateOf(*this).launch(size, {}, arguments, options);
}

Result<GridPart> Program::launchPart(const Extent& size, const GridPart& part, const Arguments& arguments,
                                     const LaunchOptions& options) const {
  const Sides sides = RL_TRY(sidesOf(size)), groupSize = RL_TRY(stateOf(*this).groupSizeOf(size, options));
  GridPart groups, covered;
  for (size_t axis = 0; axis < sides.size(); ++axis) {
    const uint32_t end = std::min(part.end[axis], sides[axis]);
    if (part.begin[axis] >= end) return rl::invalidInput("the part holds none of the grid's invocations");
    groups.begin[axis] = part.begin[axis] / groupSize[axis];
    groups.end[axis] = rl::divideUp<uint64_t>(end, groupSize[axis]);
    covered.begin[axis] = groups.begin[axis] * groupSize[axis];
    covered.end[axis] = std::min<uint64_t>(uint64_t{groups.end[axis]} * groupSize[axis], sides[axis]);
  }
  RL_TRY(stateOf(*this).launch(size, groups, arguments, options));
  return covered;
}

}  // namespace raylathe
