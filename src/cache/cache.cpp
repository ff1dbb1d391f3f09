#include "cache/cache.h"

#include <llvm/Support/BLAKE3.h>

#include "support/build_id.h"
#include "support/serialise.h"

namespace rl::cache {

Key keyOf(std::string_view inputs) {
  llvm::BLAKE3 hash;
  hash.update(buildId());
  hash.update(inputs);
  return hash.final();
}

std::string seal(const Key& key, std::string_view value) {
  const std::string entry = serialise(key, value);
  return serialise(keyOf(entry), entry);
}

std::optional<Entry> unseal(std::string_view sealed) {
  Key digest{};
  std::string bytes;
  Entry entry;
  if (!deserialise(sealed, digest, bytes) || digest != keyOf(bytes) || !deserialise(bytes, entry))
    return std::nullopt;
  return entry;
}

}  // namespace rl::cache
