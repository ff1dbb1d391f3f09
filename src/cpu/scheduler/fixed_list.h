#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>

namespace rl::cpu {

// A list that never grows, and so can be filled without a branch.
template <class T>
class FixedList {
 public:
  FixedList() = default;
  explicit FixedList(size_t capacity) : items_(std::make_unique_for_overwrite<T[]>(capacity + 1)) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* data() const { return items_.get(); }

  void add(T item, bool isKept = true) {
    size_t size = size_;
    items_[size] = item;
    size_ = size + isKept;
  }

  T takeLast() { return items_[--size_]; }

  // Empties the list. A loop over the result may add again, if it adds no more items than it has read.
  std::span<const T> takeAll() { return {items_.get(), std::exchange(size_, 0)}; }

 private:
  std::unique_ptr<T[]> items_;
  size_t size_ = 0;
};

}  // namespace rl::cpu
