#pragma once

#include <filesystem>

#include "cache/cache.h"

namespace rl::cache {

// One file for each entry, which only its owner can read. Any number of processes may share the folder.
class DiskCache : public Cache {
 public:
  static constexpr uint64_t kDefaultCapacity = 1 << 30;

  // The entries are spread over this many folders. Each has an equal share of the capacity, so that making
  // room means looking at few files.
  static constexpr unsigned kShelves = 64;

  explicit DiskCache(std::filesystem::path folder, uint64_t capacity = kDefaultCapacity)
      : folder_(std::move(folder)), shelfCapacity_(capacity / kShelves) {}

  std::optional<std::string> find(const Key& key) const override;

  // Makes room by removing the entries that were used longest ago.
  void store(const Key& key, std::string_view value) override;

  std::filesystem::path pathOf(const Key& key) const;

 private:
  std::filesystem::path folder_;
  uint64_t shelfCapacity_;
};

}  // namespace rl::cache
