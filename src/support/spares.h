// Keeps objects that are costly to make, between their uses.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "support/shortage.h"

namespace rl {

// Thread-safe.
template <class T>
class Spares {
 public:
  // The latest, if there is any.
  std::optional<T> take() {
    std::scoped_lock lock(mutex_);
    if (items_.empty()) return std::nullopt;
    std::optional<T> item = std::move(items_.back());
    items_.pop_back();
    return item;
  }

  // Drops the item if memory is short. To wait for memory under the lock would stop every other user.
  void put(T item) {
    const ShortageScope neverWaits(nullptr);
    std::scoped_lock lock(mutex_);
    try {
      items_.push_back(std::move(item));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next user makes another.
    }
  }

 private:
  std::mutex mutex_;
  std::vector<T> items_;
};

}  // namespace rl
