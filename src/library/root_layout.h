#pragma once

#include <span>

#include "ir/root_signature.h"
#include "library/signature.h"

namespace raylathe {

// A root signature of the shaders' push constants and one table, which holds all their descriptors.
struct RootLayout {
  rl::RootSignature signature;
  uint32_t tableSize = 0;
};

// An array of no stated size gets `unsizedCount` elements.
Result<RootLayout> layOutRoot(std::span<const Signature* const> shaders, uint32_t unsizedCount);

std::vector<uint32_t> rootWordsOf(const RootLayout& root, std::span<const std::byte> pushConstants,
                                  uint64_t table);

const rl::RootBinding* findBinding(const rl::RootSignature& signature, uint32_t set, uint32_t binding);

}  // namespace raylathe
