#include "support/trial.h"

#include <fcntl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

#include "support/file_descriptor.h"

namespace rl {
namespace {

// Neither the program's handlers nor a core dump must follow a crash.
[[noreturn]] void runInCopy(const std::function<void()>& work, unsigned seconds, int pipe) noexcept {
  for (int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGALRM})
    std::signal(fault, [](int) { _exit(1); });
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (pipe != STDERR_FILENO) close(STDERR_FILENO);
  alarm(seconds);
  work();
  _exit(write(pipe, "", 1) != 1);
}

}  // namespace

// The answer comes by a pipe, since a program that ignores SIGCHLD leaves no status to wait for.
bool survivesTrial(const std::function<void()>& work, unsigned seconds) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return true;
  const FileDescriptor reading(ends[0]), writing(ends[1]);
  const pid_t copy = fork();
  if (copy < 0) return true;
  if (copy == 0) runInCopy(work, seconds, writing.get());
  while (waitpid(copy, nullptr, 0) < 0 && errno == EINTR) {
  }
  char answer = 0;
  return read(reading.get(), &answer, 1) == 1;
}

}  // namespace rl
