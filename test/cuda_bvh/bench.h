// Builds and traces with the GPU's code, on a GPU (ptx) or compiled for the host (host).
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "bvh/hard_cases.h"
#include "cuda/structures/machine.h"
#include "cuda_bvh/kernel/probe.h"
#include "device/structures.h"

namespace rl::test {

// Owns memory until the test ends.
class Platform {
 public:
  virtual ~Platform() = default;
  virtual uint64_t allocate(size_t size) = 0;
  virtual std::unique_ptr<cuda::Machine> makeMachine() = 0;
  virtual void run(const ProbeLaunch& launch) = 0;
};

std::unique_ptr<Platform> hostPlatform();
Result<std::unique_ptr<Platform>> gpuPlatform();

struct PlacedScene {
  std::vector<MemoryRange> bottoms;
  MemoryRange top;
};

struct ProbeOptions {
  Policy policy = Policy::Ignore;
  Form form = Form::Calling;
  uint32_t capacity = 256;  // of candidates
};

class Bench : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Filled with rubbish, and checked for writes past its end when the test ends.
  MemoryRange allocate(size_t size);

  template <class T>
  T* upload(const std::vector<T>& values) {
    uint64_t address = allocate(values.size() * sizeof(T)).address;
    require(machine->upload(address, std::as_bytes(std::span(values))));
    return reinterpret_cast<T*>(address);
  }

  template <class T>
  std::vector<T> download(uint64_t address, size_t count) {
    std::vector<T> values(count);
    require(machine->download(std::as_writable_bytes(std::span(values)), address));
    return values;
  }

  bvh::BuildInput placeInput(const Mesh& mesh, uint32_t flags = 0);
  bvh::BuildInput placeInput(const Scene& scene, const std::vector<MemoryRange>& bottoms);

  // In exactly the memory that sizesOf asks for.
  StructureBuild prepare(const bvh::BuildInput& input);
  StructureBuild prepareUpdate(const bvh::BuildInput& input, uint64_t source, MemoryRange destination);
  MemoryRange build(const bvh::BuildInput& input);

  // All bottom levels go in one batch.
  PlacedScene build(const Scene& scene, uint32_t flags = 0);

  std::vector<Outcome> probe(uint64_t structure, const std::vector<Query>& queries,
                             const ProbeOptions& options = {});
  StructureProperties propertiesOf(MemoryRange structure);

  // To the last bit: the same committed hits, and the same candidates for rays that commit nothing.
  void expectSameAsCpu(uint64_t structure, const HardCase& test, Policy policy = Policy::Ignore);

  std::unique_ptr<Platform> platform;
  std::unique_ptr<cuda::Machine> machine;
  std::unique_ptr<Structures> structures;
  std::vector<Sighting> lastCandidates;  // of the last call of probe, `capacity` for each query

 private:
  std::vector<uint64_t> guards_;
};

#define RL_ON_HOST_AND_GPU(Suite)                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("host", "ptx"), \
                           [](const auto& info) { return info.param; })

}  // namespace rl::test
