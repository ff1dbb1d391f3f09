// A root signature, checked and laid out: which argument serves each register.
#pragma once

#include "raylathe/root_signature.h"
#include "support/result.h"

namespace rl::dxil {

using raylathe::Register;
using raylathe::RegisterClass;

// "t3" or "t3:space1".
std::string nameOf(const Register& place);
// "'albedo' at t3", for messages. The name may be empty.
std::string mention(const std::string& name, const Register& place);

// A run of registers.
struct RootEntry {
  enum class Kind { Constants, Descriptor, Table, StaticSampler };

  Kind kind = Kind::Constants;
  Register first;
  uint32_t last = 0;         // the number of a register
  uint32_t index = 0;        // of the parameter, or of the static sampler
  uint32_t offset = 0;       // of the argument, in bytes
  uint32_t words = 0;        // of constants
  uint32_t tableOffset = 0;  // of the first register's descriptor

  bool holds(const Register& place) const {
    return place.kind == first.kind && place.space == first.space && place.number >= first.number &&
           place.number <= last;
  }

  // The part of the run from `place` on.
  RootEntry from(const Register& place) const;
};

// Arguments lie as in Direct3D's shader records: constants are aligned to 4 bytes, and others take 8.
struct RootMap {
  struct Argument {
    uint32_t offset, size;
  };

  std::vector<RootEntry> entries;   // by register
  std::vector<Argument> arguments;  // of each parameter
  uint32_t size = 0;

  const RootEntry* find(const Register& place) const;
};

Result<RootMap> mapRoot(const raylathe::RootSignature& signature);

// Direct3D lets no register be in both.
Status checkApart(const RootMap& global, const RootMap& local);

}  // namespace rl::dxil
