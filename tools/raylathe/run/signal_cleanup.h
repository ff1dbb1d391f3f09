#pragma once

#include <array>
#include <csignal>

#include "files/files.h"

namespace rl::tool {

// While one lives, a signal that ends the command first removes a folder and the files in it.
class SignalCleanup {
 public:
  explicit SignalCleanup(const Path& folder);
  SignalCleanup(const SignalCleanup&) = delete;
  SignalCleanup& operator=(const SignalCleanup&) = delete;
  ~SignalCleanup();

 private:
  static constexpr std::array kSignals{SIGHUP, SIGINT, SIGTERM};

  static void handle(int signal);

  static inline const SignalCleanup* current_ = nullptr;
  Path folder_;
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace rl::tool
