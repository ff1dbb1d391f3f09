// Takes addresses and offsets apart into root words and a constant.
#pragma once

#include <llvm/IR/Value.h>

#include <optional>

namespace rl::passes {

struct RootSum {
  std::optional<uint32_t> baseWord;    // the first of two
  std::optional<uint32_t> offsetWord;  // extended to 64 bits
  bool hasSignedOffset = false;
  uint64_t constant = 0;  // wraps round
};

// One 64-bit root value, at most one of 32 bits, and constants. Addresses may be split into two halves.
std::optional<RootSum> splitRootAddress(llvm::Value* address, const llvm::DataLayout& layout);

// A constant, and at most one root word that is neither scaled nor repeated. That word is taken to be a
// multiple of `alignment`, so masks and shifts that lose none of its bits are seen through.
std::optional<RootSum> splitRootOffset(llvm::Value* offset, uint32_t alignment);

// The index of a read of the global root signature, if that is a constant.
std::optional<uint32_t> rootWordOf(const llvm::Value& read);

}  // namespace rl::passes
