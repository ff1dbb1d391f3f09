// Reads SPIR-V into shader IR. docs/spirv.md lists what is supported.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "ir/interface.h"
#include "support/result.h"

namespace llvm {
class Module;
}

namespace rl::spirv {

struct Options {
  std::string entryPoint;  // empty: the only one
  std::optional<Stage> stage;
  std::map<uint32_t, uint64_t> specialization;  // the bits of each constant, by SpecId
};

// Adds one shader, the last of ir::shadersOf(into), to a module from ir::createModule. After an error the
// module is fit only to be destroyed.
Result<ShaderInterface> read(std::span<const uint32_t> words, const Options& options, llvm::Module& into);

}  // namespace rl::spirv
