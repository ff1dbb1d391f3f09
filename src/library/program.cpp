#include "library/program_state.h"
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
  return stateOf(*this).launch(size, arguments, options);
}

}  // namespace raylathe
