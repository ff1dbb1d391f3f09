#include "cpu/traversal/traversal.h"

#include <type_traits>

namespace rl::cpu {

// The builds of entry.cpp.
namespace baseline {
std::remove_pointer_t<Traverser> traverse;
}

#ifdef __x86_64__

namespace avx2 {
std::remove_pointer_t<Traverser> traverse;
}
namespace avx512 {
std::remove_pointer_t<Traverser> traverse;
}

bool isAvailable(InstructionSet set) {
  bool hasAvx2 = __builtin_cpu_supports("x86-64-v3"), hasAvx512 = __builtin_cpu_supports("x86-64-v4");
  return set == InstructionSet::Avx512 ? hasAvx512 : set == InstructionSet::Baseline || hasAvx2;
}

Traverser traverserFor(InstructionSet set) {
  if (set == InstructionSet::Baseline) return baseline::traverse;
  return set == InstructionSet::Avx2 ? avx2::traverse : avx512::traverse;
}

#else

bool isAvailable(InstructionSet set) { return set == InstructionSet::Baseline; }

Traverser traverserFor(InstructionSet) { return baseline::traverse; }

#endif

}  // namespace rl::cpu
