#pragma once

#include "cpu/traversal/vectors.h"

namespace rl::cpu::RL_INSTRUCTION_SET {

// Numbers, mostly those of rays, that wait for one kind of step. Adding never branches.
template <size_t Capacity>
struct Queue {
  uint32_t items[Capacity + 8];
  size_t size = 0;

  void add(uint32_t item, bool wanted = true) {
    items[size] = item;
    size += wanted;
  }

  void add(Int8 group, LaneSet wanted) {
    store(items + size, permute(group, listOf(wanted)));
    size += countOf(wanted);
  }

  // Empties the queue. `visit` may add one item for each that it has been given.
  void drain(const auto& visit) {
    size_t count = size;
    size = 0;
    for (size_t i = 0; i < count; ++i) visit(items[i]);
  }

  // Calls `visit(eight items, those that count)`. The others repeat the first item.
  void forEachGroup(const auto& visit) {
    size_t count = size;
    store(items + count, Int8(items[0]));
    for (size_t first = 0; first < count; first += 8) visit(items + first, firstLanes(count - first));
  }

  void drainGroups(const auto& visit) {
    forEachGroup(visit);
    size = 0;
  }
};

// Adds to a queue while keeping its size in a register, which a compiler cannot do across stores to slots.
template <class Target>
class Appender {
 public:
  explicit Appender(Target& queue) : queue_(queue), size_(queue.size) {}
  Appender(const Appender&) = delete;
  ~Appender() { queue_.size = size_; }

  void add(uint32_t item, bool wanted = true) {
    queue_.items[size_] = item;
    size_ += wanted;
  }

  // Adds `first` + the number of each lane.
  void addLanes(Int8 first, LaneSet lanes) {
    store(queue_.items + size_, first + listOf(lanes));
    size_ += countOf(lanes);
  }

 private:
  Target& queue_;
  size_t size_;
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
