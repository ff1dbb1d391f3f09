// What push analysis tells the driver about one shader. Parameters are named by their position.
#pragma once

#include <array>
#include <bit>
#include <map>
#include <optional>
#include <vector>

#include "abi/push.h"
#include "ir/root_signature.h"
#include "ir/stage_inputs.h"

namespace rl::passes {

struct ConstantBuffer {
  using Identity = std::array<uint32_t, 4>;
  using Location = std::pair<Identity, uint32_t>;  // with a byte offset

  abi::PushedBuffer source;
  std::optional<uint32_t> slot;  // of a bound buffer

  Identity identity() const { return std::bit_cast<Identity>(source); }
};

struct PushedRange {
  ConstantBuffer buffer;
  uint64_t offset = 0, size = 0;            // in bytes
  std::map<uint32_t, unsigned> parameters;  // by byte offset
};

struct PushedInput {
  unsigned parameter;
  ir::Interpolation interpolation;
};

struct PushInfo {
  PushMode mode = PushMode::None;
  std::multimap<uint32_t, unsigned> runtimeValues;                  // by root word; one for each width
  std::multimap<std::pair<uint32_t, uint32_t>, unsigned> gathered;  // by slot and word
  std::vector<PushedRange> ranges;
  std::map<uint32_t, PushedInput> inputs;  // by input index
  std::map<unsigned, bool> isUniform;      // for each new parameter

  // The words of both modes as the runtime gathers them. It reads no gap or margin of a range.
  std::vector<abi::PushedWord> block;

  void print(llvm::raw_ostream& out) const;
};

}  // namespace rl::passes
