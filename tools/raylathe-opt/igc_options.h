// The options by which Intel's igc_opt is told what to run, so that tests written for it run here.
#pragma once

#include <llvm/Support/CommandLine.h>

#include <string>
#include <vector>

#include "support/result.h"

namespace rl {

class IgcOptions {
 public:
  explicit IgcOptions(llvm::cl::OptionCategory& category);

  // In the command line's order, each as for -passes.
  Result<std::vector<std::string>> pipelines() const;

  // The graphics stage that the input is of; empty unless one is given.
  llvm::StringRef stage() const;

 private:
  enum class PassIndex : size_t {};
  enum class StageIndex : size_t {};

  llvm::cl::list<PassIndex> passes_;
  llvm::cl::opt<StageIndex> stage_;
  llvm::cl::opt<std::string> platform_;
  // These change nothing: either kind of pointer is read, and the output is text with `ptr`.
  llvm::cl::opt<bool> opaquePointers_, typedPointers_, asText_;
};

}  // namespace rl
