// The parts of a DXIL container.
#pragma once

#include <optional>
#include <string_view>

#include "support/result.h"

namespace rl::dxil {

// These view the container's bytes.
struct Parts {
  std::optional<std::string_view> program;       // bitcode
  std::optional<std::string_view> debugProgram;  // the same, with source lines
  std::optional<std::string_view> reflection;    // bitcode without functions, which keeps names and types
  std::optional<std::string_view> runtimeData;
  std::optional<std::string_view> rootSignature;
  bool isSigned = false;  // and so known to be undamaged
};

Result<Parts> findParts(std::string_view container);

}  // namespace rl::dxil
