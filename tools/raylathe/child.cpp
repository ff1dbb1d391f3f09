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

std::vector<char*> argumentVector(std::vector<std::string>& words) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  return arguments;
}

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
  if (int status = 0; !exitStatus_ && waitpid(process_, &status, WNOHANG) == process_)
    exitStatus_ = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
  return exitStatus_;
}

Result<int> runToEnd(const std::function<int()>& body, const std::function<bool()>& isUnwanted) {
  constexpr timespec kInterval{.tv_nsec = 100'000'000};
  sigset_t awaited, before;
  sigemptyset(&awaited);
  for (int signal : {SIGCHLD, SIGHUP, SIGINT, SIGTERM}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  auto unblock = [&] { sigprocmask(SIG_SETMASK, &before, nullptr); };
  Result<Child> child = Child::start([&] {
    unblock();
    return body();
  });
  // The terminal's signals have reached the child already.
  for (siginfo_t cause; child && !child->exitStatus();) {
    if (sigtimedwait(&awaited, &cause, &kInterval) < 0) {
      if (isUnwanted && isUnwanted()) child->end();
    } else if (cause.si_signo != SIGCHLD && cause.si_code != SI_KERNEL) {
      kill(child->process(), cause.si_signo);
    }
  }
  unblock();
  return *RL_TRY(std::move(child)).exitStatus();
}

}  // namespace rl::tool
