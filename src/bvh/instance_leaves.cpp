#include "bvh/instances.h"
#include "bvh/leaves.h"
#include "bvh/structure.h"
#include "support/align.h"

namespace rl::bvh {
namespace {

constexpr uint32_t kInstancesPerTask = 1024;

Box boundsInWorld(const abi::InstanceRecord& record) {
  const auto* bottom = reinterpret_cast<const std::byte*>(record.bottom);
  const abi::StructureHeader& header = headerOf(bottom);
  return Placement(record.info.objectToWorld).boundsInWorld(boundsOf(header), [&](const auto& add) {
    if (!abi::isNode(header.root)) return add(boundsOf(header));
    const auto& root = partAt<abi::Node>(bodyOf(bottom), header.root);
    for (uint32_t lane = 0; lane < abi::kNodeWidth; ++lane)
      if (root.planes[0][0][lane] != INFINITY) add(boundsOf(root, lane));
  });
}

class InstanceLeaves final : public Leaves {
 public:
  InstanceLeaves(std::byte* body, Box* bounds)
      : records_(reinterpret_cast<abi::InstanceRecord*>(body)), bounds_(bounds) {}

  void writeRecord(const Instances& instances, uint32_t index) const {
    Instance instance = instanceAt(instances.data, instances.arrayOfPointers, index);
    instance.reference = resolveReference(instances.resolve, instance.reference);
    abi::InstanceRecord& record = records_[index];
    // A top level inside another would overflow the traverser's stack.
    bool visible =
        describe(instance, index, record) &&
        headerOf(reinterpret_cast<const std::byte*>(record.bottom)).leafKind != abi::kChildInstance;
    if (!visible) record.mask = 0;
    bounds_[index] = visible ? boundsInWorld(record) : Box();
  }

  // An invisible instance with a reference stays in the tree, because an update may reveal it.
  size_t gather(uint32_t first, uint32_t count, Item* items) const override {
    Item* next = items;
    for (uint32_t index = first; index < first + count; ++index)
      if (records_[index].bottom) *next++ = Item(bounds_[index], index);
    return next - items;
  }

  abi::Child place(std::span<const Item> items, uint32_t, uint64_t) const override {
    return abi::childAt(abi::kChildInstance, items[0].name() * sizeof(abi::InstanceRecord));
  }

  Box refit(abi::Child child) const override { return bounds_[child >> abi::kChildIndexShift]; }

 private:
  abi::InstanceRecord* records_;
  Box* bounds_;
};

}  // namespace

std::unique_ptr<Leaves> instanceLeaves(const BuildInput& input, std::byte* body, Box* bounds,
                                       WorkerPool& pool) {
  auto leaves = std::make_unique<InstanceLeaves>(body, bounds);
  for (const Geometry& geometry : input.geometries) {
    pool.forEach(divideUp(geometry.count, kInstancesPerTask), [&](size_t task) {
      uint32_t first = task * kInstancesPerTask, end = std::min(first + kInstancesPerTask, geometry.count);
      for (uint32_t index = first; index < end; ++index)
        leaves->writeRecord(std::get<Instances>(geometry.data), index);
    });
  }
  return leaves;
}

}  // namespace rl::bvh
