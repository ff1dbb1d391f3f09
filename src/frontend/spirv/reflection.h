// What a host needs to know to give a shader its data by name.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "raylathe/data_type.h"
#include "support/result.h"

namespace rl::spirv {

class Translator;
struct Type;

// The parts of a very large nest of structures are opaque.
raylathe::DataType describeBlock(Translator& t, const Type& block);

// The same, and a member that is a reference has a member of its own: what it refers to.
raylathe::DataType describePushConstants(Translator& t, const Type& block);

// All that a module declares, whether or not any code uses it.
struct Declarations {
  struct Constant {
    uint32_t id = 0;
    std::string name;
    raylathe::DataType type;  // a boolean is an unsigned integer
  };
  // A resource, or a block of push constants.
  struct Variable {
    std::string name;
    std::string blockName;
    std::vector<std::string> memberNames;
    uint32_t set = 0;
    std::optional<uint32_t> binding;
  };

  std::vector<Constant> specializationConstants;
  std::vector<Variable> variables;
};

Result<Declarations> declarationsOf(std::span<const uint32_t> words);

}  // namespace rl::spirv
