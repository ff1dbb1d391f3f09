#include <array>

#include "bvh/leaves.h"
#include "bvh/structure.h"
#include "support/align.h"

namespace rl::bvh {
namespace {

using Matrix = float[12];

constexpr uint32_t kInstancesPerTask = 1024;

// Returns whether there is a finite inverse, and gives zeros if not.
bool invert(const Matrix& matrix, Matrix& inverse) {
  auto at = [&](uint32_t row, uint32_t column) -> double { return matrix[row % 3 * 4 + column % 3]; };
  auto cofactor = [&](uint32_t r, uint32_t c) {
    return at(r + 1, c + 1) * at(r + 2, c + 2) - at(r + 1, c + 2) * at(r + 2, c + 1);
  };
  double scale = 1 / (at(0, 0) * cofactor(0, 0) + at(0, 1) * cofactor(0, 1) + at(0, 2) * cofactor(0, 2));
#pragma unroll
  for (uint32_t row = 0; row < 3; ++row) {
    double shift = 0;
#pragma unroll
    for (uint32_t column = 0; column < 3; ++column) {
      double element = cofactor(column, row) * scale + 0.0;  // never -0
      inverse[row * 4 + column] = float(element);
      shift -= element * matrix[column * 4 + 3];
    }
    inverse[row * 4 + 3] = float(shift);
  }
  bool finite = true;
  for (float element : inverse) finite &= std::isfinite(element);
  if (!finite) std::ranges::fill(inverse, 0.f);
  return finite;
}

class Placement {
 public:
  explicit Placement(const Matrix& m) {
    for (uint32_t i = 0; i < 4; ++i) columns_[i] = {m[i], m[4 + i], m[8 + i], 0};
  }

  // Moves the root's children rather than the root, since a turned box grows by its empty corners.
  Box boundsInWorld(const std::byte* bottom) const {
    const abi::StructureHeader& header = headerOf(bottom);
    Box whole = boundsOf(header), moved;
    if (whole.isEmpty()) return {};
    Float4 reach = max(abs(whole.lower), abs(whole.upper));
    Float4 magnitude = abs(columns_[0]) * reach.x + abs(columns_[1]) * reach.y + abs(columns_[2]) * reach.z +
                       abs(columns_[3]);
    if (!std::isfinite(magnitude.x + magnitude.y + magnitude.z)) return {-INFINITY, INFINITY};
    if (!abi::isNode(header.root)) return withMargin(move(whole), 2 * magnitude);
    const auto& root = partAt<abi::Node>(bodyOf(bottom), header.root);
    for (uint32_t lane = 0; lane < abi::kNodeWidth; ++lane)
      if (root.planes[0][0][lane] != INFINITY) moved.add(move(boundsOf(root, lane)));
    return withMargin(moved, 2 * magnitude);
  }

 private:
  Box move(const Box& box) const {
    Box moved{columns_[3], columns_[3]};
    for (uint32_t axis = 0; axis < 3; ++axis) {
      Float4 a = columns_[axis] * box.lower[axis], b = columns_[axis] * box.upper[axis];
      moved.lower += min(a, b);
      moved.upper += max(a, b);
    }
    return moved;
  }

  std::array<Float4, 4> columns_;
};

Instance readInstance(const Instances& instances, uint32_t index) {
  const auto* data = static_cast<const std::byte*>(instances.data);
  if (!instances.arrayOfPointers) return loadUnaligned<Instance>(data + index * sizeof(Instance));
  return loadUnaligned<Instance>(
      reinterpret_cast<const void*>(loadUnaligned<uint64_t>(data + index * sizeof(uint64_t))));
}

class InstanceLeaves final : public Leaves {
 public:
  InstanceLeaves(std::byte* body, Box* bounds)
      : records_(reinterpret_cast<abi::InstanceRecord*>(body)), bounds_(bounds) {}

  void writeRecord(const Instances& instances, uint32_t index) const {
    Instance instance = readInstance(instances, index);
    abi::InstanceRecord& record = records_[index];
    record = {.info = {.index = index,
                       .customIndex = instance.customIndex,
                       .tableOffset = instance.tableOffset,
                       .flags = instance.flags},
              .bottom = resolveReference(instances.resolve, instance.reference)};
    std::ranges::copy(instance.transform, record.info.objectToWorld);
    bool visible = invert(instance.transform, record.info.worldToObject) && record.bottom;
    record.mask = visible ? instance.mask : 0;
    bounds_[index] =
        visible
            ? Placement(instance.transform).boundsInWorld(reinterpret_cast<const std::byte*>(record.bottom))
            : Box();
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
