// Gives a bottom level its own copy of the micromaps that its triangles use, as abi/micromap.h lays it out.
#pragma once

#include "bvh/input.h"
#include "support/result.h"

namespace rl::bvh {

// The most that it can take; 0 if no geometry has a micromap. Reads only counts.
size_t micromapSectionSize(const BuildInput& input);

// Adds it to a structure that has none, and has room for that size.
Status addMicromapSection(const BuildInput& input, std::byte* structure);

// Writes it anew if the flags allow that.
Status updateMicromapSection(const BuildInput& input, std::byte* structure);

}  // namespace rl::bvh
