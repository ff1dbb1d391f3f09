// Programs of one OpenCL kernel.
#include <cstdio>

#include "library/binding.h"
#include "library/program_state.h"
#include "library/shader_state.h"
#include "library/shared_variables.h"
#include "library/states.h"

namespace raylathe {
namespace {

Result<rl::WorkSize> workSizeOf(const Extent& size, const LaunchOptions& options) {
  rl::WorkSize work{.dimensions = size.dimensions, .global = RL_TRY(sidesOf(size)), .offset = options.offset};
  if (!options.groupSize) return work;
  if (options.groupSize->dimensions > size.dimensions)
    return invalidInput("the work-group has more dimensions than the launch");
  work.group = RL_TRY(sidesOf(*options.groupSize));
  return work;
}

Status print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    return invalidInput("cannot write to standard output");
  return {};
}

class KernelProgram : public ProgramState {
 public:
  KernelProgram(const Device& owner, const Shader& kernel)
      : ProgramState(owner, stateOf(kernel).signature),
        shader_(kernel),
        launcher_(backEndOf(owner), *stateOf(kernel).program, *stateOf(kernel).kernel) {}

  Result<Sides> groupSizeOf(const Extent& size, const LaunchOptions& options) const override {
    return rl::groupSizeOf(*stateOf(shader_).kernel, RL_TRY(workSizeOf(size, options)));
  }

  Status launch(const Extent& size, const GridPart& groups, const Arguments& arguments,
                const LaunchOptions& options) const override {
    std::string printed = RL_TRY(about(shader_.name(), run(size, groups, arguments, options)));
    if (printed.empty()) return {};
    if (!options.print) return print(printed);
    options.print(printed);
    return {};
  }

 private:
  Result<std::string> run(const Extent& size, const GridPart& groups, const Arguments& arguments,
                          const LaunchOptions& options) const {
    BoundArguments bound =
        RL_TRY(bindArguments(device, signature, {}, stateOf(shader_).kernel->argumentSize, arguments));
    const rl::Memory* variables = RL_TRY(stateOf(shader_).variables->on(device, *stateOf(shader_).program));
    std::string printed = RL_TRY(launcher_.launch(
        {RL_TRY(workSizeOf(size, options)), bound.constants, variables, groups.begin, groups.end}));
    RL_TRY(backEndOf(device).finish());
    return printed;
  }

  Shader shader_;
  mutable rl::KernelLauncher launcher_;
};

}  // namespace

Program createKernelProgram(const Device& device, const Shader& kernel) {
  return Program(std::make_shared<KernelProgram>(device, kernel));
}

}  // namespace raylathe
