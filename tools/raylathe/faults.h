#pragma once

#include <csignal>
#include <string>
#include <vector>

namespace rl::tool {

// For code that nothing guards: a shader's pointers, or glslang's recursion. While this lasts, a memory fault
// ends the command with the message and status 1.
class FaultReport {
 public:
  explicit FaultReport(const std::string& message);
  FaultReport(const FaultReport&) = delete;
  FaultReport& operator=(const FaultReport&) = delete;
  ~FaultReport();

 private:
  static void handle(int);

  static inline const FaultReport* current_ = nullptr;
  std::string line_;
  std::vector<char> stack_;  // for the handler, as this thread's own may be what has run out
  stack_t previousStack_{};
  struct sigaction previous_{};
};

}  // namespace rl::tool
