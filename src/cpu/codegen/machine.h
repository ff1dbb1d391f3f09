// The processor that code is generated for.
#pragma once

#include <string>

#include "cpu/traversal/traversal.h"
#include "device/target.h"

namespace rl::cpu {

struct Machine {
  std::string triple;
  std::string processor;
  std::string features;
  unsigned lanes = 8;
  bool hasMaskRegisters = false;
  InstructionSet instructionSet = InstructionSet::Baseline;
  bool runsHere = true;
  bool pairsVectors = false;  // small shaders that trace no rays may have 16 lanes where vectors have 8
};

Machine machineFor(Target target);

}  // namespace rl::cpu
