// Ray flags and payload types, in words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rl::debug {

// Those of the abi::RayFlag bits that exclude one another, or 0.
uint32_t clashingFlags(uint32_t flags);
std::string nameFlags(uint32_t flags);

struct PayloadType {
  uint32_t size;
  std::string_view fields;  // from ir::encodeFields; empty if they are unknown
};

std::string describe(const PayloadType& type);

}  // namespace rl::debug
