#include "faults.h"

#include <unistd.h>

#include <atomic>

namespace rl::tool {

FaultReport::FaultReport(const std::string& message)
    : line_("raylathe: " + message + "\n"), stack_(SIGSTKSZ) {
  current_ = this;
  const stack_t stack{.ss_sp = stack_.data(), .ss_size = stack_.size()};
  sigaltstack(&stack, &previousStack_);
  struct sigaction action{};
  action.sa_handler = handle;
  action.sa_flags = SA_ONSTACK;
  sigaction(SIGSEGV, &action, &previous_);
}

FaultReport::~FaultReport() {
  sigaction(SIGSEGV, &previous_, nullptr);
  sigaltstack(&previousStack_, nullptr);
}

void FaultReport::handle(int) {
  static std::atomic_flag isReported;
  while (isReported.test_and_set()) pause();  // several threads may fault at once
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, current_->line_.data(), current_->line_.size());
  _exit(1);
}

}  // namespace rl::tool
