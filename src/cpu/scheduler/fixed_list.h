#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace rl::cpu {

// A list that never grows, and so can be filled without a branch. `Slack` items past its end may be written.
template <class T, size_t Slack = 1>
class FixedList {
 public:
  FixedList() = default;
  explicit FixedList(size_t capacity)
      : items_(std::make_unique_for_overwrite<T[]>(capacity + Slack)), end_(items_.get()) {}

  size_t size() const { return end_ - items_.get(); }
  bool empty() const { return size() == 0; }

  void add(T item, bool isKept = true) { *std::exchange(end_, end_ + isKept) = item; }

  void add(std::span<const T> items) { end_ = std::ranges::copy(items, end_).out; }

  // Adds `map(item)` for each.
  void add(std::span<const T> items, const auto& map) { end_ = std::ranges::transform(items, end_, map).out; }

  // For those who write to the list themselves.
  T* end() { return end_; }
  void extendTo(T* end) { end_ = end; }

  // Empties the list. A loop over the result may add again, if it adds no more items than it has read.
  std::span<const T> takeAll() { return {items_.get(), std::exchange(end_, items_.get())}; }

 private:
  std::unique_ptr<T[]> items_;
  T* end_ = nullptr;
};

}  // namespace rl::cpu
