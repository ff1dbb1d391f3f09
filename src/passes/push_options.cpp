#include "passes/push_options.h"

#include <llvm/ADT/StringSwitch.h>

#include "passes/parameters.h"

using namespace llvm;

namespace rl::passes {
namespace {

bool* flagNamed(StringRef name, PushOptions& options) {
  return StringSwitch<bool*>(name)
      .Case("only-simple", &options.supportsOnlySimple)
      .Case("ranges-in-order", &options.takesRangesInOrder)
      .Case("pull-heuristic", &options.usesPullHeuristic)
      .Case("no-dynamic", &options.forbidsDynamicOffsets)
      .Default(nullptr);
}

bool parseMode(StringRef text, PushMode& mode) {
  std::optional<PushMode> named = pushModeNamed(text);
  mode = named.value_or(mode);
  return named.has_value();
}

bool parseRange(StringRef text, DescriptorRange& range) {
  return parseNumbers(text, {&range.tableWord, &range.offset, &range.stride, &range.count}) && range.stride;
}

bool parseAddress(StringRef text, bool isStatic, PushOptions& options) {
  uint32_t byte = 0;
  if (!to_integer(text, byte) || byte % sizeof(uint32_t)) return false;
  options.addressWords[byte / sizeof(uint32_t)] = isStatic;
  return true;
}

}  // namespace

PushOptions PushOptions::of(const RootSignature& root) {
  PushOptions options{.driverMode = root.pushMode};
  for (const RootBinding& binding : root.bindings)
    if (binding.isPushable)
      (binding.count == 1 ? options.bound : options.bindless)
          .push_back({binding.tableWord, binding.offset, binding.stride, binding.count});
  for (uint32_t word = 0; word < root.constantWords; ++word) options.addressWords[word] = false;
  return options;
}

bool PushOptions::parse(StringRef parameter) {
  if (bool* flag = flagNamed(parameter, *this)) return *flag = true;
  isEnabled &= parameter != "disabled";
  auto [name, value] = parameter.split('=');
  if (name == "off-for") return !stagesOff.emplace_back(value).empty();
  if (name == "mode") return parseMode(value, forcedMode);
  if (name == "driver-mode") return parseMode(value, driverMode);
  if (name == "compiler-mode") return parseMode(value, compilerMode);
  if (name == "threshold") return to_integer(value, threshold);
  if (name == "register-bytes")
    return to_integer(value, registerBytes) && is_contained({32u, 64u}, registerBytes);
  if (name == "max-ranges") return to_integer(value, maxRanges);
  if (name == "threads") return to_integer(value, threadsPerCore) && threadsPerCore;
  if (name == "bound") return parseRange(value, bound.emplace_back());
  if (name == "bindless") return parseRange(value, bindless.emplace_back());
  if (name == "highest-slot") return to_integer(value, highestSlot);
  if (name == "inline-slot") return to_integer(value, inlineSlot.emplace());
  if (name == "address" || name == "static-address") return parseAddress(value, name != "address", *this);
  if (name == "dynamic") return parseNumbers(value, {&firstDynamicWord, &dynamicWords});
  return parameter.empty() || parameter == "disabled";
}

PushMode PushOptions::modeFor(StringRef stage) const {
  if (!isEnabled || is_contained(stagesOff, stage)) return PushMode::None;
  for (PushMode mode : {forcedMode, driverMode, compilerMode})
    if (mode != PushMode::Default) return mode;
  return supportsOnlySimple ? PushMode::Simple : PushMode::Gather;
}

}  // namespace rl::passes
