// A traverser that meets candidates in another order than ours, as another vendor's may.
//
// It lists all that a ray could meet, and goes through the list in an order that depends on nothing but the
// seed, the ray and each candidate's indices. The nearest opaque triangle takes its turn too, so a candidate
// behind it may be offered first. A ray that stops at its first hit may stop at any.
#pragma once

#include <span>

#include "cpu/traversal/traversal.h"

namespace rl::cpu {

// As a Traverser, which it uses. The two must not share a ray, since their slots hold different things.
void traverseShuffled(Traverser traverse, uint64_t seed, std::byte* base, std::span<const uint32_t> slots,
                      ResultLists& results);

}  // namespace rl::cpu
