// The threads on which launches, builds and compilations run.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "support/shortage.h"

namespace rl {

// Any thread may start work, also from inside other work. The caller takes part, so work never waits for a
// free thread. All work runs in the default floating-point mode, and the caller's mode is restored.
class WorkerPool {
 public:
  // `threads` counts the caller.
  explicit WorkerPool(unsigned threads);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  unsigned threads() const { return workers_.size() + 1; }

  // Calls `work` on this thread and on idle workers, `most` times at most, and waits for those calls. As the
  // number of calls is unknown, each takes items from a shared supply until none is left. If a call throws,
  // as when memory runs out, the exception reaches the caller once all calls have ended.
  void share(size_t most, const std::function<void()>& work);

  // Calls `work` once for each index below `count`.
  void forEach(size_t count, const std::function<void(size_t)>& work);

 private:
  struct Job {
    const std::function<void()>& work;
    size_t vacancies;
    size_t running = 0;
    std::exception_ptr failure;
    ShortageHandler* handler = ShortageScope::current();
  };

  void serve();
  void run(Job& job);

  std::mutex mutex_;
  std::condition_variable jobOpened_;
  std::condition_variable jobLeft_;
  std::vector<Job*> open_;  // never grows, so that no thread waits for memory while it has the lock
  bool stopping_ = false;
  std::vector<std::thread> workers_;
};

}  // namespace rl
