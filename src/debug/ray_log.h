// Follows the invocations of one ID through a device's life, and writes out the runs that were asked for.
// Thread-safe.
#pragma once

#include <atomic>
#include <mutex>

#include "debug/ray_recorder.h"
#include "device/inspect_settings.h"

namespace rl::debug {

class RayLog {
 public:
  // `settings.pixel` must be set.
  explicit RayLog(InspectSettings settings) : settings_(std::move(settings)) {}
  // Writes what a lost device has left unfinished, and says why if there was nothing to write.
  ~RayLog();

  // Takes abi::Event::RayLog.
  uint64_t hear(const HostCall& call);
  // After each launch or submission.
  void noteEndOfWork();

 private:
  struct Run {
    explicit Run(const HostCall& begin) : invocation(begin.invocation), recorder(begin) {}

    const void* invocation;
    RayRecorder recorder;
  };
  using Runs = std::map<uint64_t, Run>;  // by token

  uint64_t begin(const HostCall& call);
  uint64_t tokenOf(const void* invocation) const;
  void record(Runs::iterator run, const HostCall& call);
  void close(Runs::iterator run, bool isComplete);
  void explainAbsence();
  void write(const std::string& path, const std::string& text) const;

  const InspectSettings settings_;
  std::atomic<bool> hasSeenRays_ = false;  // whether any shader that can send rays has started

  std::mutex mutex_;
  Runs runs_;
  uint64_t tokens_ = 0, runCount_ = 0, written_ = 0, objVertices_ = 0;
  std::optional<uint64_t> explainedRuns_;  // the count in the latest note
  bool hasSeenWork_ = false, hasSaidThatMoreFollow_ = false;
};

}  // namespace rl::debug
