// Finds bundles that pass a whole structure by, as a camera's rays do where they see the sky. It costs far
// less than preparing a packet, and errs only towards a hit.
#pragma once

#include "cpu/traversal/bundle.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Its first three lanes count.
struct Interval {
  Float4 lower, upper;
};

// Leaves out NaNs, as their rays miss anyway.
inline Interval directionsOf(const Bundle& bundle) {
  Interval all{kInfinity, -kInfinity};
  for (size_t ray = 0; ray < bundle.size; ++ray) {
    Float4 direction = load<Float4>(bundle[ray].query.ray.direction);
    all = {direction < all.lower ? direction : all.lower, direction > all.upper ? direction : all.upper};
  }
  return all;
}

// With the roundings of toObjectSpace, which keep the order of their operands.
inline Interval transformed(const float* matrix, const Interval& world, bool isPoint) {
  auto column = [&](size_t i) { return Float4{matrix[i], matrix[4 + i], matrix[8 + i], 0}; };
  Interval object{isPoint ? column(3) : Float4(0), isPoint ? column(3) : Float4(0)};
  for (size_t axis = 3; axis-- > 0;) {
    Float4 factor = column(axis), lower = world.lower[axis], upper = world.upper[axis];
    object = {fma(factor, factor < 0 ? upper : lower, object.lower),
              fma(factor, factor < 0 ? lower : upper, object.upper)};
  }
  return object;
}

// Whether no t >= 0 takes any of the directions into the box. Any NaN gives false.
inline bool leadsPast(const Interval& directions, const Interval& box) {
  float first = 0, last = kInfinity;
  // Each demands that t * speed >= distance.
  auto demand = [&](float speed, float distance) {
    if (distance > 0 && speed <= 0) last = -1;
    if (distance > 0 && speed > 0) first = shaderlib::greater(first, distance / speed);
    if (distance < 0 && speed < 0) last = shaderlib::lesser(last, distance / speed);
  };
  for (size_t axis = 0; axis < 3; ++axis) {
    demand(directions.upper[axis], box.lower[axis]);
    demand(-directions.lower[axis], -box.upper[axis]);
  }
  return first > last;
}

inline bool seesOnlySky(const Bundle& bundle, const Opening& opening) {
  // Far more than the margins and the least direction of box tests, and the errors of triangle tests.
  constexpr float kMargin = 0x1p-14f, kLeastSpeed = 0x1p-120f;
  if (opening.root() == abi::kChildNone) return true;
  const Level level = abi::kindOf(opening.root()) == abi::kChildTopNode ? kTop : kBottom;
  auto inLevel = [&](const Interval& world, bool isPoint) {
    return level == kTop ? world : transformed(opening.cursor().instance->info.worldToObject, world, isPoint);
  };
  auto point = [](const float* xyz) { return Float4{xyz[0], xyz[1], xyz[2], 0}; };
  const auto& header = reinterpret_cast<const abi::StructureHeader*>(opening.cursor().bodies[level])[-1];
  const Float4 start = point(bundle[0].query.ray.origin), origin = inLevel({start, start}, true).lower;
  const Float4 sizes = abs(origin) + abs(point(header.lower)) + abs(point(header.upper));
  const float size = sizes.x + sizes.y + sizes.z;
  const Interval box{point(header.lower) - origin - size * kMargin,
                     point(header.upper) - origin + size * kMargin};
  if (signsOf((box.lower > 0) | (box.upper < 0)) == 0) return false;
  const Interval directions = inLevel(directionsOf(bundle), false);
  const float slack = (size + 1) * kLeastSpeed;
  return leadsPast({directions.lower - slack, directions.upper + slack}, box);
}

}  // namespace rl::cpu::RL_INSTRUCTION_SET
