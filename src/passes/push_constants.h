// Chooses which runtime values and words of constant buffers become parameters.
#pragma once

#include "passes/push_parameters.h"
#include "passes/push_reads.h"

namespace rl::passes {

// Gather mode wastes no budget on gaps, and simple mode reaches more kinds of buffer.
PushMode modeThatPushesMost(llvm::Function& shader, const PushOptions& options);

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

  // Lays out the block, by buffer and offset, and replaces the loads that were chosen.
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
    abi::PushedWord source;
  };

  void gather(const Reader& reader);
  void take(const Reader& reader, llvm::function_ref<void(uint32_t offset, unsigned parameter)> onNewWord);
  llvm::Value* createWord(llvm::IRBuilderBase& builder, const Reader& reader, uint32_t offset) const;

  PushedParameters& parameters_;
  PushInfo& info_;
  uint64_t threshold_;
  std::map<ConstantBuffer::Location, Word> words_;
  std::vector<Reader> readers_;
};

}  // namespace rl::passes
