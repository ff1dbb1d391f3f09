#include "run/signal_cleanup.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

namespace rl::tool {

SignalCleanup::SignalCleanup(const Path& folder) : folder_(folder) {
  current_ = this;
  struct sigaction action{};
  action.sa_handler = handle;
  for (size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler == SIG_DFL) sigaction(kSignals[i], &action, nullptr);
  }
}

SignalCleanup::~SignalCleanup() {
  for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
}

// A handler may not allocate, so it has only system calls.
void SignalCleanup::handle(int signal) {
  const int folder = open(current_->folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent64) char entries[1024];
  const ssize_t size = getdents64(folder, entries, sizeof(entries));
  for (ssize_t at = 0; at < size;) {
    const auto* entry = reinterpret_cast<const dirent64*>(entries + at);
    unlinkat(folder, entry->d_name, 0);
    at += entry->d_reclen;
  }
  rmdir(current_->folder_.c_str());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace rl::tool
