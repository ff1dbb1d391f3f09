#include "cpu/traversal/traversal.h"

#include <type_traits>

#include "cpu/traversal/step_counter.h"

namespace rl::cpu {

// The builds of entry.cpp and steps.cpp.
namespace baseline {
std::remove_pointer_t<Traverser> traverse;
decltype(cpu::countSteps) countSteps;
}  // namespace baseline

#ifdef __x86_64__

namespace avx2 {
std::remove_pointer_t<Traverser> traverse;
decltype(cpu::countSteps) countSteps;
}  // namespace avx2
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

void countSteps(CountedSlot* slots, size_t count) {
  (isAvailable(InstructionSet::Avx2) ? avx2::countSteps : baseline::countSteps)(slots, count);
}

#else

bool isAvailable(InstructionSet set) { return set == InstructionSet::Baseline; }

Traverser traverserFor(InstructionSet) { return baseline::traverse; }

void countSteps(CountedSlot* slots, size_t count) { baseline::countSteps(slots, count); }

#endif

}  // namespace rl::cpu
