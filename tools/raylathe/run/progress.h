#pragma once

#include <chrono>
#include <cstdint>

namespace rl::tool {

// A bar on standard error, if that is a terminal. It is wiped at the end.
class Progress {
 public:
  explicit Progress(uint32_t samples);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(uint32_t done);

 private:
  using Clock = std::chrono::steady_clock;

  uint32_t samples_;
  bool onTerminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point nextDrawing_ = start_;
};

}  // namespace rl::tool
