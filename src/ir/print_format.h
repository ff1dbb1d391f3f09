// The formats of OpenCL C's printf, which debugPrintfEXT's are turned into.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace llvm {
class StringRef;
}

namespace rl::ir {

struct Conversion {
  std::string style;  // the percent sign, flags, width and precision
  unsigned lanes = 1;
  unsigned bits = 32;
  char letter = 0;
};

// Takes what follows a percent sign from `format`, unless that is no conversion.
std::optional<Conversion> consumeConversion(llvm::StringRef& format);

// Each value is an integer, a double's bits, or the offset of a string in `strings`. A conversion that is not
// valid, or that has no value, is printed as it stands.
std::string formatValues(std::string_view format, std::span<const uint64_t> values,
                         std::string_view strings = "");

std::string stringAt(std::string_view strings, uint64_t offset);

}  // namespace rl::ir
