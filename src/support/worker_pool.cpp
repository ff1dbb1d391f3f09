#include "support/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <cfenv>

namespace rl {
namespace {

// With so many, no worker is idle, and a further job stays with its caller.
constexpr size_t kMostOpenJobs = 1024;

// Applications may round differently, flush denormals or trap on NaN, and threads inherit that.
class DefaultFloatMode {
 public:
  DefaultFloatMode() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

}  // namespace

WorkerPool::WorkerPool(unsigned threads) {
  open_.reserve(kMostOpenJobs);
  try {
    for (unsigned i = 1; i < threads; ++i) workers_.emplace_back([this] { serve(); });
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the threads that did start do the work.
  }
}

WorkerPool::~WorkerPool() {
  {
    std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  jobOpened_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void WorkerPool::run(Job& job) {
  const ShortageScope scope(job.handler);
  try {
    job.work();
  } catch (...) {
    std::scoped_lock lock(mutex_);
    job.failure = std::current_exception();
  }
}

void WorkerPool::serve() {
  DefaultFloatMode mode;
  std::unique_lock lock(mutex_);
  for (;;) {
    jobOpened_.wait(lock, [&] { return stopping_ || !open_.empty(); });
    if (stopping_) return;
    Job& job = *open_.back();
    if (--job.vacancies == 0) open_.pop_back();
    ++job.running;
    lock.unlock();
    run(job);
    lock.lock();
    std::erase(open_, &job);  // one call has returned, so the supply is empty
    if (--job.running == 0) jobLeft_.notify_all();
  }
}

void WorkerPool::share(size_t most, const std::function<void()>& work) {
  DefaultFloatMode mode;
  if (most <= 1 || workers_.empty()) return work();
  Job job{work, most - 1};
  std::unique_lock lock(mutex_);
  if (open_.size() < kMostOpenJobs) open_.push_back(&job);
  lock.unlock();
  if (most > workers_.size())
    jobOpened_.notify_all();
  else
    for (size_t i = 1; i < most; ++i) jobOpened_.notify_one();
  run(job);
  lock.lock();
  std::erase(open_, &job);
  jobLeft_.wait(lock, [&] { return job.running == 0; });
  if (job.failure) std::rethrow_exception(job.failure);
}

void WorkerPool::forEach(size_t count, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  share(count, [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  });
}

}  // namespace rl
