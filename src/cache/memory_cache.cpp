#include "cache/memory_cache.h"

#include "support/serialise.h"

namespace rl::cache {

std::optional<std::string> MemoryCache::find(const Key& key) const {
  std::scoped_lock lock(mutex_);
  auto entry = entries_.find(key);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second);
}

void MemoryCache::store(const Key& key, std::string_view value) {
  std::scoped_lock lock(mutex_);
  entries_.try_emplace(key, value);
}

MemoryCache::Saved MemoryCache::save(size_t room) const {
  std::scoped_lock lock(mutex_);
  Saved saved;
  for (const auto& [key, value] : entries_) {
    const std::string record = serialise(seal(key, value));
    if (record.size() <= room - saved.bytes.size())
      saved.bytes += record;
    else
      saved.isComplete = false;
  }
  return saved;
}

void MemoryCache::restore(std::string_view bytes) {
  for (serialisation::Reader reader(bytes); reader.hasMore();)
    if (std::optional<Entry> entry = unseal(reader.next<std::string>())) store(entry->key, entry->value);
}

}  // namespace rl::cache
