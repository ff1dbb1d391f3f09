// Chooses which runtime values and words of constant buffers become parameters.
#pragma once

#include "passes/push_parameters.h"
#include "passes/push_reads.h"

namespace rl::passes {

class ConstantPusher {
 public:
  // `threshold` is in units.
  ConstantPusher(PushedParameters& parameters, PushInfo& info, uint32_t threshold)
      : parameters_(parameters), info_(info), threshold_(threshold) {}

  // Does nothing unless it is a read of a constant root word.
  void pushRuntimeValue(llvm::Instruction& read);

  // Gather mode.
  void pushWords(const ConstantRead& read);

  // Simple mode. Inputs take registers too, so they come first.
  void pushRanges(llvm::ArrayRef<ConstantRead> reads, const PushOptions& options);

  // Replaces the loads that were chosen.
  void finish();

 private:
  // An instruction that gives successive words of a read, from the byte `offset` on.
  struct Reader {
    llvm::Instruction* pull;
    const ConstantRead* read;
    uint32_t offset, words;
  };

  struct Word {
    unsigned parameter;
    size_t index;  // in the block
  };

  using Location = std::pair<decltype(ConstantBuffer().identity()), uint32_t>;

  void gather(const Reader& reader);
  void take(const Reader& reader, llvm::function_ref<void(uint32_t offset, unsigned parameter)> onNewWord);
  llvm::Value* createWord(llvm::IRBuilderBase& builder, const Reader& reader, uint32_t offset) const;

  PushedParameters& parameters_;
  PushInfo& info_;
  uint64_t threshold_;
  std::map<Location, Word> words_;
  std::vector<Reader> readers_;
};

}  // namespace rl::passes
