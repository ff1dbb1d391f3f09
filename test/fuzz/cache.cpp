// Entries of the disk cache, the data of pipeline caches, and the values that both hold.
#include "cache/memory_cache.h"
#include "fuzz/target.h"
#include "ir/interface.h"
#include "support/serialise.h"

namespace rl::fuzz {
namespace {

std::vector<std::string> examples() {
  using Kind = raylathe::DataType::Kind;
  const raylathe::DataType block{.kind = Kind::Struct, .size = 4, .members = {{"x", 0, {Kind::Float, 4}}}};
  const std::string value = serialise(ShaderInterface{.resources = {{.name = "data", .contents = block}}});
  cache::MemoryCache pipelines;
  pipelines.store({1}, value);
  return {value, cache::seal({1}, value), pipelines.save().bytes};
}

// A digest keeps changed values from their reader, so the input is tried as a value too.
bool accepts(std::string_view input) {
  ShaderInterface value;
  const bool isValue = deserialise(input, value);
  expect(!isValue || serialise(value) == input, "a value is written otherwise than it was read");
  const std::optional<cache::Entry> entry = cache::unseal(input);
  expect(!entry || cache::seal(entry->key, entry->value) == input, "a changed entry is taken");
  cache::MemoryCache pipelines;
  pipelines.restore(input);
  return isValue || entry || !pipelines.save().bytes.empty();
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz
