// Runs kernels that trace rays, on each target. Whatever goes wrong is thrown.
#pragma once

#include <gmock/gmock.h>

#include "runtime/opencl/kernels.h"
#include "runtime/structure_links.h"
#include "support/rig.h"

namespace rl::test {

// The text may include the files of the folder `kernels`.
opencl::Program buildProgram(const std::string& text, const std::vector<std::string>& defines = {},
                             const std::string& version = "3.0");

struct BuiltLevels {
  uint64_t top;
  std::vector<uint64_t> bottoms;
};

class RayKernel : public testing::TestWithParam<Target> {
 protected:
  // `end` has the same meshes, with their vertices at time 1.
  BuiltLevels build(const Scene& scene, const Scene* end = nullptr);

  template <class T>
  uint64_t upload(const std::vector<T>& values) {
    return rig.addressOf(rig.upload(values).data());
  }

  // Runs the only kernel. Its parameters are pointers, of which the last is to `count` results. A program is
  // compiled once, and known by its address.
  template <class T>
  std::vector<T> run(const opencl::Program& program, std::vector<uint64_t> pointers, size_t count,
                     uint32_t workItems) {
    std::span<T> results = rig.allocate<T>(count);
    pointers.push_back(rig.addressOf(results.data()));
    launch(program, pointers, workItems);
    return {results.begin(), results.end()};
  }

  Rig rig{GetParam()};

 private:
  uint64_t build(const bvh::BuildInput& input);
  void launch(const opencl::Program& program, std::span<const uint64_t> pointers, uint32_t workItems);

  LinkedMemory memory_;
  std::map<const opencl::Program*, KernelLauncher> launchers_;
};

}  // namespace rl::test
