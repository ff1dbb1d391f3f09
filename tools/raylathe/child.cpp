#include "child.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>

namespace rl::tool {
namespace {

bool endsWithin(int seconds, const std::function<bool()>& hasEnded) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  while (!hasEnded()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace

void endProcess(pid_t process, const std::function<bool()>& hasEnded, int patience) {
  if (endsWithin(patience, hasEnded)) return;
  for (int signal : {SIGTERM, SIGKILL})
    if (kill(process, signal) != 0 || endsWithin(1, hasEnded)) return;
}

Result<Child> Child::start(const std::function<int()>& body) {
  std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, there is no status to wait for
  const pid_t process = fork();
  if (process < 0) return makeError(ErrorKind::Internal, "cannot start a process: ", std::strerror(errno));
  if (process == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    _exit(body());
  }
  return Child(process);
}

std::optional<int> Child::exitStatus() {
  constexpr int kSignalled = 128;
  if (int status = 0; !exitStatus_ && waitpid(process_, &status, WNOHANG) == process_)
    exitStatus_ = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
  return exitStatus_;
}

}  // namespace rl::tool
