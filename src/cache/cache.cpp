#include "cache/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/xxhash.h>

#include "support/build_id.h"
#include "support/serialise.h"

namespace rl::cache {
namespace {

// Shows damage, and another build. No digest could show forgery, so this one need not be slow.
std::string digestOf(std::string_view bytes) {
  return serialise(buildId(), llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes)));
}

}  // namespace

Key keyOf(std::string_view inputs) {
  llvm::BLAKE3 hash;
  hash.update(inputs);  // first, so that it is hashed in whole vectors of chunks
  hash.update(buildId());
  return hash.final();
}

std::string seal(const Key& key, std::string_view value) {
  const std::string entry = serialise(key, value);
  return serialise(digestOf(entry), entry);
}

std::optional<Entry> unseal(std::string_view sealed) {
  std::string digest, bytes;
  Entry entry;
  if (!deserialise(sealed, digest, bytes) || digest != digestOf(bytes) || !deserialise(bytes, entry))
    return std::nullopt;
  return entry;
}

}  // namespace rl::cache
