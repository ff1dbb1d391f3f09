// Programs that the command starts.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/result.h"

namespace rl::tool {

// A shell gives this, plus the number of the signal that ended a process.
constexpr int kSignalled = 128;

// Points to the words, as exec and posix_spawn take them.
std::vector<char*> argumentVector(std::vector<std::string>& words);

// Ends a process: by asking, and a second later by force. `hasEnded` is asked until then, and first for a
// `patience` of that many seconds.
void endProcess(pid_t process, const std::function<bool()>& hasEnded, int patience = 0);

// It is asked to end if the command is killed.
class Child {
 public:
  // Runs `body` in the new process, which exits with its result.
  static Result<Child> start(const std::function<int()>& body);

  // As a shell would give it. Nothing while the child runs.
  std::optional<int> exitStatus();

  pid_t process() const { return process_; }

  void end(int patience = 0) {
    endProcess(process_, [&] { return exitStatus().has_value(); }, patience);
  }

 private:
  explicit Child(pid_t process) : process_(process) {}

  pid_t process_;
  std::optional<int> exitStatus_;
};

// Runs `body` in a child and gives its exit status. A signal that asks the command to end goes to the child.
// `isUnwanted` is asked ten times a second, and ends the child.
Result<int> runToEnd(const std::function<int()>& body, const std::function<bool()>& isUnwanted = {});

}  // namespace rl::tool
