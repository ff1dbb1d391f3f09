// Reads instances, and finds their inverses and bounds.
#pragma once

#include "bvh/box.h"
#include "bvh/geometry.h"

namespace rl::bvh {

using Matrix = float[12];

// Returns whether there is a finite inverse, and gives zeros if not.
inline bool invert(const Matrix& matrix, Matrix& inverse) {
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
  for (float element : inverse) finite &= __builtin_isfinite(element);
  if (!finite) __builtin_memset(inverse, 0, sizeof inverse);
  return finite;
}

inline Instance instanceAt(const void* data, bool arrayOfPointers, uint32_t index) {
  if (!arrayOfPointers) return loadUnaligned<Instance>(bytesAt(data, index * sizeof(Instance)));
  return loadUnaligned<Instance>(
      reinterpret_cast<const void*>(loadUnaligned<uint64_t>(bytesAt(data, index * sizeof(uint64_t)))));
}

// Takes an instance whose reference is an address. Returns whether it has a bottom level and an inverse.
inline bool describe(const Instance& instance, uint32_t index, abi::InstanceRecord& record) {
  record = {.info = {.index = index,
                     .customIndex = instance.customIndex,
                     .tableOffset = instance.tableOffset,
                     .flags = instance.flags},
            .bottom = instance.reference};
  __builtin_memcpy(record.info.objectToWorld, instance.transform, sizeof(Matrix));
  bool visible = invert(instance.transform, record.info.worldToObject) && record.bottom;
  record.mask = visible ? instance.mask : 0;
  return visible;
}

class Placement {
 public:
  explicit Placement(const Matrix& m) {
    for (uint32_t i = 0; i < 4; ++i) columns_[i] = {m[i], m[4 + i], m[8 + i], 0};
  }

  // Moves parts rather than the whole, since a turned box grows by its empty corners. `forEachPart(add)`
  // calls `add(box)` for each.
  template <class ForEachPart>
  Box boundsInWorld(const Box& whole, const ForEachPart& forEachPart) const {
    if (whole.isEmpty()) return {};
    Float4 reach = max(abs(whole.lower), abs(whole.upper));
    Float4 magnitude = abs(columns_[0]) * reach.x + abs(columns_[1]) * reach.y + abs(columns_[2]) * reach.z +
                       abs(columns_[3]);
    if (!__builtin_isfinite(magnitude.x + magnitude.y + magnitude.z)) return {-kInfinity, kInfinity};
    Box moved;
    forEachPart([&](const Box& part) { moved.add(move(part)); });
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

  Float4 columns_[4];
};

}  // namespace rl::bvh
