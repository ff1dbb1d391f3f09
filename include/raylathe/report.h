// What checking mode finds.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace raylathe {

struct ShaderPlace {
  std::string stage;
  std::string file;  // empty, and the line 0, if the shader has no debug information
  uint32_t line = 0;

  bool operator==(const ShaderPlace&) const = default;
};

// A trace or a call that has not returned.
struct ChainLink {
  ShaderPlace place;
  std::string description;

  bool operator==(const ChainLink&) const = default;
};

// One kind of fault at one site. All but the count describes the first time.
struct Report {
  std::string kind;
  std::string message;
  ShaderPlace place;
  uint32_t site = 0;  // tells faults on one line apart
  std::array<uint32_t, 3> launchId{};
  std::vector<ChainLink> chain;  // the innermost first
  uint64_t count = 1;

  bool operator==(const Report&) const = default;
};

}  // namespace raylathe
