#pragma once

#include <csignal>

namespace rl::tool {

// While one lives, the first Ctrl-C is only noted. A second one ends the command.
class Interruption {
 public:
  Interruption() {
    struct sigaction action{};
    action.sa_handler = [](int) { hasCome_ = 1; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(SIGINT, nullptr, &previous_);
    if (previous_.sa_handler != SIG_IGN) sigaction(SIGINT, &action, nullptr);
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { sigaction(SIGINT, &previous_, nullptr); }

  static bool hasCome() { return hasCome_; }

  // Ends the command as that Ctrl-C would have, so that a shell's loop stops too.
  static void passOn() {
    if (hasCome()) std::raise(SIGINT);
  }

 private:
  static inline volatile std::sig_atomic_t hasCome_ = 0;
  struct sigaction previous_{};
};

}  // namespace rl::tool
