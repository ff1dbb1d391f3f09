// What the driver tells push analysis: what it can deliver, and how much.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <optional>

#include "ir/push_mode.h"

namespace rl::passes {

// Budgets and ranges are counted in units of this many bytes.
constexpr uint32_t kPushUnit = 32;
constexpr uint32_t kMaxPushedRanges = 4;

// Descriptors of constant buffers. Element i is at table + offset + i * stride.
struct DescriptorRange {
  uint32_t tableWord = 0, offset = 0, stride = 0, count = 0;
};

struct PushOptions {
  bool isEnabled = true;
  std::vector<std::string> stagesOff;
  // The first that is not Default decides.
  PushMode forcedMode = PushMode::Default, driverMode = PushMode::Default, compilerMode = PushMode::Default;
  bool supportsOnlySimple = false;

  uint32_t threshold = 31;  // in units
  uint32_t registerBytes = 32;
  uint32_t maxRanges = kMaxPushedRanges;
  bool takesRangesInOrder = false;  // and not the largest first
  bool usesPullHeuristic = false;
  uint32_t threadsPerCore = 56;

  std::vector<DescriptorRange> bound;  // each element is the next slot
  std::vector<DescriptorRange> bindless;
  uint32_t highestSlot = UINT32_MAX;
  std::optional<uint32_t> inlineSlot;  // holds the shader's own constants, which the driver does not have

  // Root words that may be part of a raw address, and whether that address is static: always readable.
  std::map<uint32_t, bool> addressWords;

  // Root words that hold dynamic offsets, which are multiples of kPushUnit.
  uint32_t firstDynamicWord = 0, dynamicWords = 0;
  bool forbidsDynamicOffsets = false;

  // A pushable binding of one buffer is bound, an array is bindless, and any push constant may be an address.
  static PushOptions of(const RootSignature& root);

  // Takes any of these, with semicolons between them. A MODE is `simple`, `gather` or `none`.
  //   disabled  off-for=STAGE  mode=MODE  driver-mode=MODE  compiler-mode=MODE  only-simple
  //   threshold=UNITS  register-bytes=32|64  max-ranges=N  ranges-in-order  pull-heuristic  threads=N
  //   bound=WORD:OFFSET:STRIDE:COUNT  bindless=WORD:OFFSET:STRIDE:COUNT  highest-slot=N  inline-slot=N
  //   address=BYTE  static-address=BYTE  dynamic=WORD:COUNT  no-dynamic
  bool parse(llvm::StringRef parameter);

  // Never Default.
  PushMode modeFor(llvm::StringRef stage) const;
};

}  // namespace rl::passes
