// Splits small ranges. Every item tries itself as the first of the second side, along every axis.
#pragma once

#include "bvh/pairs.h"
#include "cuda/structures/kernel/team.h"

namespace rl::cuda {

// Three levels of forks always fit one level of nodes.
constexpr uint32_t kMaxHeight = 3 * abi::gpu::kMaxDepth;

// Whether a range must be halved from here on, if its items can be told apart by numbers up to `span`.
inline bool mustHalve(uint32_t depth, uint32_t span) {
  return depth + 32 - __builtin_clz(span) >= kMaxHeight;
}

// A way to split: the cost, the axis and the position along it. The least is the best.
constexpr uint64_t kNoChoice = ~uint64_t{0};

struct Side {
  bvh::Box bounds;
  uint32_t count = 0;

  // Never zero, so that even splits win among points.
  float cost() const { return (bounds.halfArea() + 0x1p-100f) * count; }
};

inline uint64_t choiceOf(const Side& first, const Side& second, uint32_t axis, uint32_t position) {
  if (first.count == 0 || second.count == 0) return kNoChoice;
  float imbalance = __builtin_fabsf(float(first.count) - second.count) / (first.count + second.count);
  float cost = (first.cost() + second.cost()) * (1 + imbalance * 0x1p-12f);
  return uint64_t{__builtin_bit_cast(uint32_t, cost)} << 32 | axis << 8 | position;
}

inline uint32_t axisOf(uint64_t choice) { return choice >> 8 & 0xff; }
inline uint32_t positionOf(uint64_t choice) { return choice & 0xff; }

inline uint64_t bestOf(const uint64_t* choices, uint32_t count) {
  uint64_t best = kNoChoice;
  for (uint32_t i = 0; i < count; ++i) best = __builtin_elementwise_min(best, choices[i]);
  return best;
}

inline void attach(const Job& job, uint32_t link, Branch branch) {
  job.forks[link / 2].children[link % 2] = branch;
}

inline void addFork(const Job& job, const Range& range, uint32_t firstSize) {
  attach(job, range.link, range.begin + firstSize);
  job.forks[range.begin + firstSize].depth = range.depth;
}

inline Range sideOf(const Range& range, uint32_t firstSize, bool second) {
  uint32_t fork = range.begin + firstSize;
  return {second ? fork : range.begin, second ? range.size - firstSize : firstSize, 2 * fork + second,
          range.depth + 1};
}

inline Place placeIn(const Job& job, const Range& range, uint32_t item) {
  if (range.size == 1) attach(job, range.link, item | kItemBit);
  return {item, range.begin, range.link, uint16_t(range.size), uint16_t(range.depth)};
}

inline bool precedes(const bvh::Item& a, const bvh::Item& b, uint32_t axis) {
  auto key = [&](const bvh::Item& item) {
    bvh::Float4 keys = item.key();
    return axis < 2 ? (axis == 0 ? keys.x : keys.y) : (axis == 2 ? keys.z : keys.w);
  };
  return key(a) < key(b) || (key(a) == key(b) && a.name() < b.name());
}

inline uint64_t bestSplitAt(const Job& job, const Place* places, Place place) {
  const bvh::Item* items = job.items;
  const bvh::Item own = items[place.item];
  uint64_t best = kNoChoice;
  for (uint32_t axis = 0; axis < kKeyAxes; ++axis) {
    Side first, second;
#pragma unroll 2
    for (uint32_t i = 0; i < place.size; ++i) {
      const bvh::Item other = items[places[place.begin + i].item];
      bool before = precedes(other, own, axis);
      first.bounds.add(before ? other.bounds() : bvh::Box());
      second.bounds.add(before ? bvh::Box() : other.bounds());
      first.count += before;
    }
    second.count = place.size - first.count;
    if (first.count == place.size / 2u || !mustHalve(place.depth, place.size - 1))
      best = __builtin_elementwise_min(best, choiceOf(first, second, axis, first.count));
  }
  return best;
}

// Sorts the item into `sorted` by its range's best choice, and returns its new place.
inline Place moveToSide(const Job& job, const Place* places, Place place, Place* sorted) {
  uint64_t choice = bestOf(job.choices + place.begin, place.size);
  const bvh::Item own = job.items[place.item];
  uint32_t rank = 0, firstSize = positionOf(choice);
  for (uint32_t i = 0; i < place.size; ++i)
    rank += precedes(job.items[places[place.begin + i].item], own, axisOf(choice));
  Range range{place.begin, place.size, place.link, place.depth};
  if (rank == firstSize) addFork(job, range, firstSize);
  return sorted[place.begin + rank] = placeIn(job, sideOf(range, firstSize, rank >= firstSize), place.item);
}

inline void splitSmallRanges(Team& team) {
  uint32_t current = 0;
  do {
    team.forEachItem([&](const Job& job, uint32_t position) {
      Place place = job.places[current][position];
      raiseAtomically(team.control().deepestFork, uint32_t{place.depth});
      if (place.size > 1) job.choices[position] = bestSplitAt(job, job.places[current], place);
    });
    team.forEachItem([&](const Job& job, uint32_t position) {
      Place place = job.places[current][position];
      if (place.size == 1)
        job.places[!current][position] = place;
      else if (moveToSide(job, job.places[current], place, job.places[!current]).size > 1)
        team.askForMore();
    });
    current = !current;
  } while (team.wantsMore());
}

}  // namespace rl::cuda
