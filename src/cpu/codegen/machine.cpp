#include "cpu/codegen/machine.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <set>

using namespace llvm;

namespace rl::cpu {
namespace {

constexpr const char* kX86 = "x86_64-unknown-linux-gnu";

// Features are listed as well, since a virtual machine may hide some that its processor's name implies.
Machine host() {
  std::set<std::string> features;
  for (const auto& [name, isPresent] : sys::getHostCPUFeatures())
    features.insert((isPresent ? "+" : "-") + name.str());
  Machine machine{sys::getProcessTriple(), sys::getHostCPUName().str(), join(features, ",")};
  if (isAvailable(InstructionSet::Avx2)) {
    machine.instructionSet = InstructionSet::Avx2;
    machine.pairsVectors = true;
  }
  if (isAvailable(InstructionSet::Avx512)) {
    machine.lanes = 16;
    machine.hasMaskRegisters = true;
    machine.instructionSet = InstructionSet::Avx512;
  }
  return machine;
}

}  // namespace

Machine machineFor(Target target) {
  switch (target) {
    case Target::Avx2:
      return {kX86, "x86-64-v3", "", 8, false, InstructionSet::Avx2, isAvailable(InstructionSet::Avx2), true};
    case Target::Avx512:
      return {kX86, "x86-64-v4", "", 16, true, InstructionSet::Avx512, isAvailable(InstructionSet::Avx512)};
    case Target::Neon:
      return {"aarch64-unknown-linux-gnu",
              "generic",
              "+neon",
              8,
              false,
              InstructionSet::Baseline,
              Triple(sys::getProcessTriple()).isAArch64()};
    case Target::Scalar: {
      Machine machine = host();
      machine.lanes = 1;
      return machine;
    }
    case Target::Host:
    case Target::Ptx:
      break;
  }
  return host();
}

}  // namespace rl::cpu
