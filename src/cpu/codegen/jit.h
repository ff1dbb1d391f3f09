// Loads machine code into this process.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "abi/batch.h"
#include "support/result.h"

namespace rl::cpu {

struct LoadedCode {
  std::vector<abi::BatchFunction> functions;
  std::shared_ptr<void> owner;  // the code stays loaded while this lives, even after the Jit is gone
};

// Who is told about the code.
struct Audience {
  bool debugger = false;
  std::string nameForPerf;  // empty to tell perf nothing
};

// Thread-safe.
class Jit {
 public:
  Jit();

  Result<LoadedCode> load(std::string_view object, std::span<const std::string> functions,
                          const Audience& audience = {}) const;

 private:
  struct Session;
  std::shared_ptr<Session> session_;
};

}  // namespace rl::cpu
