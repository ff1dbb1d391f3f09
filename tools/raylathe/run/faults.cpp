#include "run/faults.h"

#include <unistd.h>

#include <atomic>
#include <string_view>

namespace rl::tool {
namespace {

void reportFault(int) {
  constexpr std::string_view kMessage =
      "raylathe: a memory fault stopped the kernel; are its buffers long enough for --global?\n";
  static std::atomic_flag isReported;
  while (isReported.test_and_set()) pause();  // several threads may fault at once
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(1);
}

}  // namespace

FaultReport::FaultReport() : previous_(std::signal(SIGSEGV, reportFault)) {}

FaultReport::~FaultReport() { std::signal(SIGSEGV, previous_); }

}  // namespace rl::tool
