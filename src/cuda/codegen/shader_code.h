// One shader, compiled as far as it can be without its pipeline.
#pragma once

#include "abi/push.h"
#include "device/device.h"

namespace llvm {
class raw_ostream;
}

namespace rl::cuda {

struct Continuation {
  enum class Start { Entry, Resumption, Yield };

  Start start = Start::Yield;
  uint32_t payloadSize = 0;     // as in SiteSizes
  std::vector<uint32_t> sites;  // by the shader's own numbers
};

struct PrintFormat {
  uint64_t key = 0;
  std::string text;
};

struct ShaderCode : CompiledShader {
  Stage stage = Stage::Compute;
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  uint32_t workgroupMemory = 0;
  uint32_t frameBytes = 0;
  uint32_t rootWords = 0;
  uint32_t instructions = 0;
  bool yields = false;
  bool recurses = false;                    // it may start a shader of its own level
  std::vector<Continuation> continuations;  // the entry first
  std::vector<abi::PushedWord> pushed;      // by the operand of rl.pushed
  std::vector<PrintFormat> formats;
  std::string bitcode;

  uint32_t frameSize() const override { return frameBytes; }
  std::array<uint32_t, 3> workgroupExtent() const override { return workgroupSize; }
};

struct CompileOptions {
  bool checksEachPass = false;
  llvm::raw_ostream* report = nullptr;  // for statistics
};

// Leaves the module as the bitcode has it.
Result<std::shared_ptr<const ShaderCode>> compileShader(llvm::Module& module, const RootSignature& root,
                                                        const CompileOptions& options = {});

}  // namespace rl::cuda
