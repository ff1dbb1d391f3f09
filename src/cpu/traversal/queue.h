#pragma once

#include <cstddef>

namespace rl::cpu::RL_INSTRUCTION_SET {

// Pointers that wait for one kind of step. Adding never branches.
template <class T, size_t Capacity>
struct Queue {
  T* items[Capacity + 1];
  size_t size = 0;

  void add(T* item, bool wanted = true) {
    items[size] = item;
    size += wanted;
  }

  void keep(const auto& isWanted) {
    size_t kept = 0;
    for (size_t i = 0, count = size; i < count; ++i) {
      T* item = items[kept] = items[i];
      kept += isWanted(*item);
    }
    size = kept;
  }

  void drain(const auto& visit) {
    size_t count = size;
    size = 0;
    for (size_t i = 0; i < count; ++i) visit(*items[i]);
  }
};

// Adds to a queue while keeping its size in a register, which a compiler cannot do across stores to slots.
template <class Target>
class Appender {
 public:
  explicit Appender(Target& queue) : queue_(queue), size_(queue.size) {}
  Appender(const Appender&) = delete;
  ~Appender() { queue_.size = size_; }

  void add(auto* item, bool wanted = true) {
    queue_.items[size_] = item;
    size_ += wanted;
  }

 private:
  Target& queue_;
  size_t size_;
};

}  // namespace rl::cpu::RL_INSTRUCTION_SET
