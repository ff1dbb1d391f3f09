// The pushed words of a whole pipeline, each once, in the constant bank.
//
// Only the GPU can read its buffers without waiting for queued work, so a small kernel gathers the words. No
// kernel may write the constant bank, so a copy takes them there.
#pragma once

#include "cuda/codegen/program.h"
#include "cuda/scheduler/gather.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace rl::cuda {

// A module has these only if its pipeline has pushed words.
constexpr const char* kGatherKernelName = "rl_gather_kernel";
constexpr const char* kGatheredName = "rl_gathered_words";
constexpr const char* kBankName = "rl_pushed_bank";

class PushedBank {
 public:
  explicit PushedBank(const Program& program);

  uint32_t bytes() const { return wanted_.size() * sizeof(uint32_t); }

  // Makes a continuation of the program's `member` read the bank in place of rl.pushed.
  void lowerReads(llvm::Function& continuation, size_t member) const;

  // Gives a kernel, whose parameter is the launch's Parameters, its body.
  void defineGather(llvm::Function& kernel) const;

 private:
  std::vector<WantedWord> wanted_;
  std::vector<std::vector<uint32_t>> places_;  // by member, and by the operand of rl.pushed
};

}  // namespace rl::cuda
