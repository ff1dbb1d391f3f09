// Stores of bytes that would be slow to compute again. A cache never fails: at worst it forgets.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rl::cache {

using Key = std::array<uint8_t, 32>;

// Covers this build of the project as well as `inputs`.
Key keyOf(std::string_view inputs);

// Thread-safe.
class Cache {
 public:
  virtual ~Cache() = default;
  virtual std::optional<std::string> find(const Key& key) const = 0;
  virtual void store(const Key& key, std::string_view value) = 0;
};

// An entry as it is kept outside the process, with a digest that shows any damage.
std::string seal(const Key& key, std::string_view value);

struct Entry {
  Key key{};
  std::string value;
};

// Empty if the entry is damaged, or comes from another build.
std::optional<Entry> unseal(std::string_view sealed);

}  // namespace rl::cache
