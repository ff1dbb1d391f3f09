// How reports and the ray log write numbers, flags and types.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rl::ir {
struct PayloadField;
}

namespace rl::debug {

// Six digits.
std::string describeNumber(double number);
std::string describeVector(std::span<const float> components);

// Of abi::RayFlag bits, as SPIR-V has them.
std::vector<std::string> namesOfFlags(uint32_t flags);

// As in "float16[3]".
std::string typeNameOf(const ir::PayloadField& field);

struct PayloadType {
  uint32_t size;
  std::string_view fields;  // from ir::encodeFields; empty if they are unknown
};

std::string describe(const PayloadType& type);

// A shader's strings may hold any bytes, and JSON's may not.
std::string validUtf8(const std::string& text);

}  // namespace rl::debug
