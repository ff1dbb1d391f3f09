#include "shaderlib/library.h"

#include "shaderlib/general.h"
#include "shaderlib/wide/routines.h"

namespace rl::shaderlib {

const WideRoutines& wideRoutines() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v3")) return avx2::kRoutines;
#endif
  return baseline::kRoutines;
}

std::span<const NativeFunction> nativeFunctions() {
  auto erased = [](auto* function) { return reinterpret_cast<void*>(function); };
  const WideRoutines& wide = wideRoutines();
  static const NativeFunction kFunctions[] = {
      {"rl_general_fetch", erased(rl_general_fetch)},
      {"rl_general_fetch.wide", erased(wide.fetch)},
      {"rl_general_write", erased(rl_general_write)},
      {"rl_general_write.wide", erased(wide.write)},
      {"rl_general_sample", erased(rl_general_sample)},
      {"rl_general_sample.wide", erased(wide.sample)},
      {"rl_general_sample_gradient", erased(rl_general_sample_gradient)},
      {"rl_general_sample_gradient.wide", erased(wide.sampleGradient)},
      {"rl_general_gather", erased(rl_general_gather)},
      {"rl_general_gather.wide", erased(wide.gather)},
  };
  return kFunctions;
}

}  // namespace rl::shaderlib
