// Builds OpenCL programs, and runs their kernels on one target. Whatever goes wrong is thrown.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "runtime/opencl/kernels.h"
#include "support/rig.h"

namespace rl::test {

// Each text is built once for all targets.
inline const opencl::Program& programOf(const std::string& text, const std::string& version = "3.0") {
  static std::map<std::pair<std::string, std::string>, opencl::Program> programs;
  auto found = programs.find({text, version});
  if (found != programs.end()) return found->second;
  opencl::Program program = valueOf(opencl::build(text, "test.cl", {.version = version}));
  return programs[{text, version}] = std::move(program);
}

inline WorkSize items(uint32_t count, std::optional<uint32_t> group = std::nullopt) {
  return {.global = {count, 1, 1},
          .group = group ? std::optional(opencl::Extent{*group, 1, 1}) : std::nullopt};
}

class KernelRig : public Rig {
 public:
  using Rig::Rig;

  // A span of the rig's memory stands for its address. Gives what the kernel prints.
  template <class... Arguments>
  Result<std::string> tryRun(const opencl::Program& program, std::string_view name, const WorkSize& size,
                             const Arguments&... arguments) {
    const opencl::Kernel& kernel = *valueOf(program.kernelNamed(name));
    if (kernel.parameters.size() != sizeof...(arguments))
      throw std::runtime_error("too few or many arguments");
    std::vector<std::byte> bytes(kernel.argumentSize);
    [[maybe_unused]] auto parameter = kernel.parameters.begin();
    (pack(bytes, *parameter++, arguments), ...);
    std::unique_ptr<Memory>& variables = variables_[&program];
    if (!variables && program.variables.size) variables = valueOf(createVariables(device(), program));
    Result<std::string> text =
        KernelLauncher(device(), program, kernel).launch({size, bytes, variables.get()});
    RL_TRY(device().finish());
    return text;
  }

  template <class... Arguments>
  std::string run(const opencl::Program& program, std::string_view name, const WorkSize& size,
                  const Arguments&... arguments) {
    return valueOf(tryRun(program, name, size, arguments...));
  }

 private:
  template <class T>
  void pack(std::span<std::byte> bytes, const opencl::Parameter& parameter, const T& value) {
    if (sizeof value != parameter.size) throw std::runtime_error("the wrong size for " + parameter.name);
    std::memcpy(&bytes[parameter.offset], &value, sizeof value);
  }

  template <class T>
  void pack(std::span<std::byte> bytes, const opencl::Parameter& parameter, std::span<T> buffer) {
    pack(bytes, parameter, addressOf(buffer.data()));
  }

  std::map<const opencl::Program*, std::unique_ptr<Memory>> variables_;
};

class KernelTest : public testing::TestWithParam<Target> {
 protected:
  KernelRig rig{GetParam()};
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define RL_KERNEL_SUITE(Suite) \
  using Suite = KernelTest;    \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(runnableTargets()), testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace rl::test
