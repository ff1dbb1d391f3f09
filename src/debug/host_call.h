// One lane's call from generated code.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <string_view>

#include "abi/host_calls.h"

namespace rl::debug {

using LaunchId = std::array<uint32_t, 3>;

inline std::string_view fileOf(const abi::CallSite& site) {
  return {reinterpret_cast<const char*>(&site + 1), site.fileSize};
}

inline std::string_view textOf(const abi::CallSite& site) {
  return {fileOf(site).data() + site.fileSize, site.textSize};
}

struct HostCall {
  const abi::CallSite& site;
  const void* invocation;
  LaunchId id;
  std::span<const uint64_t> values;

  float floatAt(size_t index) const { return std::bit_cast<float>(uint32_t(values[index])); }
  bool isOfHelper() const { return site.stage == Stage::Fragment && id[2]; }
};

}  // namespace rl::debug
