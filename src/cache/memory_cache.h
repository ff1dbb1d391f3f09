#pragma once

#include <map>
#include <mutex>

#include "cache/cache.h"

namespace rl::cache {

// A cache that the application saves and restores itself.
class MemoryCache : public Cache {
 public:
  std::optional<std::string> find(const Key& key) const override;
  void store(const Key& key, std::string_view value) override;

  // As many whole entries as fit in `room` bytes.
  struct Saved {
    std::string bytes;
    bool isComplete = true;
  };
  Saved save(size_t room = SIZE_MAX) const;

  // Adds the intact entries of what was saved.
  void restore(std::string_view bytes);

 private:
  mutable std::mutex mutex_;
  std::map<Key, std::string> entries_;
};

}  // namespace rl::cache
