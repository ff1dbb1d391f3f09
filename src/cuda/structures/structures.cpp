#include "cuda/structures/structures.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "bvh/checks.h"
#include "cuda/structures/batch.h"
#include "cuda/structures/kernel/blocks.h"

namespace rl::cuda {
namespace {

using abi::gpu::Header;

// Changes whenever the layout does, and is never the CPU's.
constexpr uint32_t kFormat = 0x10001;

StructureProperties propertiesOf(const Header& header) {
  uint64_t size = sizeOf(header),
           references = header.leafKind == abi::kChildInstance ? header.primitiveCount : 0;
  return {size, size, bvh::referenceOffset(references) + size, references};
}

// The records and every level then lie within the restored bytes.
bool agrees(const Header& header, const bvh::SerialHeader& serial) {
  return header.depth <= abi::gpu::kMaxDepth && sizeOf(header) == serial.restoredSize &&
         propertiesOf(header).referenceCount == serial.referenceCount &&
         uint64_t{header.levels[0]} * abi::gpu::kBlockSize == abi::gpu::recordOffset(serial.referenceCount) &&
         std::ranges::is_sorted(std::span(header.levels, header.depth + 2));
}

// Points a top level's records and leaves at other bottom levels.
Status redirect(Header& top, std::span<const uint64_t> references) {
  for (uint32_t i = 0; i < references.size(); ++i) {
    abi::InstanceRecord& record = recordOf(top, i);
    record.bottom = references[i];
    if (!record.bottom) record.mask = 0;
  }
  for (uint32_t block = top.levels[1]; block < top.levels[top.depth + 1]; ++block) {
    if (!isLeaf(top, block)) continue;
    auto& leaf = blockAt<abi::gpu::InstanceLeaf>(top, block);
    uint32_t index = leaf.instance & abi::gpu::kInstanceIndexMask;
    if (index >= references.size()) return bvh::damagedHeader();
    refer(leaf, recordOf(top, index));
  }
  return {};
}

class GpuStructures final : public Structures {
 public:
  explicit GpuStructures(std::unique_ptr<Machine> machine) : machine_(std::move(machine)) {}

  bvh::Sizes sizesOf(const bvh::BuildInput& input) const override { return cuda::sizesOf(input); }

  Status build(std::span<const StructureBuild> builds) override {
    std::scoped_lock lock(building_);
    return runBuilds(*machine_, builds);
  }

  // A build leaves no gaps, so compaction is a clone of the bytes in use.
  Status copy(uint64_t source, MemoryRange destination, StructureCopy) override {
    uint64_t size = sizeOf(RL_TRY(machine_->read<Header>(source)));
    RL_TRY(bvh::checkStorage(destination.address, destination.size, size));
    return source == destination.address ? Status{} : machine_->copy(destination.address, source, size);
  }

  Result<std::vector<StructureProperties>> properties(std::span<const uint64_t> structures) override {
    std::vector<StructureProperties> all;
    for (uint64_t structure : structures)
      all.push_back(propertiesOf(RL_TRY(machine_->read<Header>(structure))));
    return all;
  }

  uint32_t format() const override { return kFormat; }

  Status serialise(uint64_t structure, const bvh::Version& version, uint64_t data) override {
    StructureProperties sizes = propertiesOf(RL_TRY(machine_->read<Header>(structure)));
    bvh::SerialHeader serial{version, sizes.serialisedSize, sizes.currentSize, sizes.referenceCount};
    RL_TRY(machine_->upload(data, std::as_bytes(std::span(&serial, 1))));
    if (serial.referenceCount != 0) {
      std::vector<uint64_t> references;
      for (const abi::InstanceRecord& record :
           RL_TRY(readArray<abi::InstanceRecord>(structure + sizeof(Header), serial.referenceCount)))
        references.push_back(record.bottom);
      RL_TRY(machine_->upload(data + bvh::referenceOffset(0), std::as_bytes(std::span(references))));
    }
    return machine_->copy(data + bvh::referenceOffset(serial.referenceCount), structure, serial.restoredSize);
  }

  Status deserialise(uint64_t data, const bvh::Version& version, MemoryRange destination) override {
    auto serial = RL_TRY(machine_->read<bvh::SerialHeader>(data));
    RL_TRY(bvh::checkSerialHeader(serial, version));
    RL_TRY(bvh::checkStorage(destination.address, destination.size, serial.restoredSize));
    uint64_t body = data + bvh::referenceOffset(serial.referenceCount);
    if (!agrees(RL_TRY(machine_->read<Header>(body)), serial)) return bvh::damagedHeader();
    if (serial.referenceCount == 0) return machine_->copy(destination.address, body, serial.restoredSize);

    std::vector<Header> top(serial.restoredSize / sizeof(Header) + 1);
    std::span bytes = std::as_writable_bytes(std::span(top)).first(serial.restoredSize);
    RL_TRY(machine_->download(bytes, body));
    RL_TRY(
        redirect(top[0], RL_TRY(readArray<uint64_t>(data + bvh::referenceOffset(0), serial.referenceCount))));
    return machine_->upload(destination.address, bytes);
  }

 private:
  template <class T>
  Result<std::vector<T>> readArray(uint64_t address, size_t count) {
    std::vector<T> array(count);
    RL_TRY(machine_->download(std::as_writable_bytes(std::span(array)), address));
    return array;
  }

  std::unique_ptr<Machine> machine_;
  std::mutex building_;
};

}  // namespace

std::unique_ptr<Structures> makeStructures(std::unique_ptr<Machine> machine) {
  return std::make_unique<GpuStructures>(std::move(machine));
}

std::unique_ptr<Structures> makeStructures(const Gpu& gpu) { return makeStructures(machineOf(gpu)); }

}  // namespace rl::cuda
