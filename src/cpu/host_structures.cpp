#include "cpu/host_structures.h"

#include "device/host_transfers.h"
#include "support/try_each.h"

namespace rl::cpu {
namespace {

std::span<std::byte> bytesOf(MemoryRange range) { return {hostPointer(range.address), range.size}; }

class HostStructures : public Structures {
 public:
  explicit HostStructures(WorkerPool& workers) : workers_(workers) {}

  bvh::Sizes sizesOf(const bvh::BuildInput& input) const override { return bvh::sizesOf(input); }

  Status build(std::span<const StructureBuild> builds) override {
    return tryEach(workers_, builds.size(), [&](size_t i) {
      const auto& [input, source, destination, scratch] = builds[i];
      return source
                 ? bvh::update(input, hostPointer(source), bytesOf(destination), bytesOf(scratch), workers_)
                 : bvh::build(input, bytesOf(destination), bytesOf(scratch), workers_);
    });
  }

  // A structure has no gaps, so cloning and compacting are the same.
  Status copy(uint64_t source, MemoryRange destination, StructureCopy) override {
    return bvh::copy(hostPointer(source), bytesOf(destination));
  }

  Result<std::vector<StructureProperties>> properties(std::span<const uint64_t> structures) override {
    std::vector<StructureProperties> all;
    for (uint64_t address : structures) {
      const std::byte* structure = hostPointer(address);
      all.push_back({.currentSize = bvh::currentSize(structure),
                     .compactedSize = bvh::currentSize(structure),
                     .serialisedSize = bvh::serialisedSize(structure),
                     .referenceCount = bvh::referenceCount(structure)});
    }
    return all;
  }

  uint32_t format() const override { return bvh::kFormatVersion; }

  Status serialise(uint64_t structure, const bvh::Version& version, uint64_t data) override {
    bvh::serialise(hostPointer(structure), version, hostPointer(data));
    return {};
  }

  Status deserialise(uint64_t data, const bvh::Version& version, MemoryRange destination) override {
    return bvh::deserialise(hostPointer(data), version, bytesOf(destination));
  }

 private:
  WorkerPool& workers_;
};

}  // namespace

std::unique_ptr<Structures> createStructures(WorkerPool& workers) {
  return std::make_unique<HostStructures>(workers);
}

}  // namespace rl::cpu
