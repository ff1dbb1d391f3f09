#pragma once

#include <csignal>

namespace rl::tool {

// A kernel's pointers are not checked. While this lasts, a fault ends the command with a message and
// status 1.
class FaultReport {
 public:
  FaultReport();
  FaultReport(const FaultReport&) = delete;
  FaultReport& operator=(const FaultReport&) = delete;
  ~FaultReport();

 private:
  sighandler_t previous_;
};

}  // namespace rl::tool
