#include "debug/shader_tables.h"

#include <llvm/Support/FormatVariadic.h>

namespace rl::debug {

Launch withLiveTables(Session& session, Launch launch) {
  const std::pair<abi::ShaderTable&, const char*> tables[] = {{launch.rayGeneration, "ray-generation"},
                                                              {launch.miss, "miss"},
                                                              {launch.hit, "hit"},
                                                              {launch.callable, "callable"}};
  for (uint32_t site = 0; site < std::size(tables); ++site) {
    auto [table, name] = tables[site];
    if (!table.address || !table.size) continue;
    if (std::optional<MemoryRange> buffer = session.objects().buffers()->find({table.address, 1})) {
      table.size = std::min(table.size, buffer->address + buffer->size - table.address);
      continue;
    }
    session.submit("bad-address", site,
                   llvm::formatv("the {0} table at {1:x} is in no live buffer", name, table.address));
    table = {};
  }
  return launch;
}

}  // namespace rl::debug
