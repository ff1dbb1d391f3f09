// Lays out workgroup variables, and checks the accesses whose variable is not known.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// For the current OpVariable. Blocks have an explicit layout, and all start at offset 0.
Pointer workgroupVariable(Translator& t, const Type& type);

bool isInWorkgroupMemory(const Pointer& pointer);

// Where to access `size` bytes through a pointer of Space::Workgroup. If they end past the workgroup's
// memory, that is at its start.
Scalar checkedWorkgroupAddress(Translator& t, const Pointer& pointer, uint64_t size);

// Once all code is read: settles the size, and zeroes the memory at the builder's position if that was asked.
void finishWorkgroupMemory(Translator& t);

}  // namespace rl::spirv
