#include "debug/ray_log.h"

#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <utility>

#include "debug/shortage.h"

namespace rl::debug {
namespace {

using abi::LogStep;

// A log is written once it is this long, so that an endless loop shows too.
constexpr size_t kMostNodes = 10'000;
// Of traces and calls. Writing a tree takes a stack as deep, and so does reading its JSON.
constexpr size_t kMostDepth = 100;

}  // namespace

RayLog::~RayLog() {
  writeLastNotes([&] {
    while (!runs_.empty()) close(runs_.begin(), false);
  });
  if (hasSeenWork_ || hasSeenRays_) explainAbsence();
}

// A program may be ended before it closes its device, so this cannot wait.
void RayLog::noteEndOfWork() {
  std::scoped_lock lock(mutex_);
  hasSeenWork_ = true;
  if (hasSeenRays_ && runCount_ == 0) explainAbsence();
}

void RayLog::explainAbsence() {
  if (written_ || std::exchange(explainedRuns_, runCount_) == runCount_) return;
  const auto [x, y, z] = *settings_.pixel;
  std::fprintf(stderr,
               "raylathe: note: no log so far: the invocation %u,%u,%u has sent rays in %" PRIu64 " runs\n",
               x, y, z, runCount_);
}

uint64_t RayLog::hear(const HostCall& call) {
  const auto step = LogStep(call.values[0]);
  if (step <= LogStep::Ask) {
    if (!hasSeenRays_) hasSeenRays_ = true;
    if (call.id != settings_.pixel || call.isOfHelper()) return 0;
  }
  std::scoped_lock lock(mutex_);
  if (step == LogStep::Begin) return begin(call);
  if (step == LogStep::Ask) return tokenOf(call.invocation);
  if (auto run = runs_.find(call.values[1]); run != runs_.end()) record(run, call);
  return 0;
}

uint64_t RayLog::begin(const HostCall& call) {
  // One whose memory is used again was given up.
  if (uint64_t old = call.invocation ? tokenOf(call.invocation) : 0) close(runs_.find(old), false);
  if (hasSaidThatMoreFollow_) return 0;
  runs_.try_emplace(++tokens_, call);
  return tokens_;
}

uint64_t RayLog::tokenOf(const void* invocation) const {
  for (const auto& [token, run] : runs_)
    if (run.invocation == invocation) return token;
  return 0;
}

void RayLog::record(Runs::iterator run, const HostCall& call) {
  if (LogStep(call.values[0]) == LogStep::End) return close(run, true);
  RayRecorder& recorder = run->second.recorder;
  recorder.record(call);
  uint64_t& number = recorder.tree().run;
  if (!number && recorder.nodeCount() > 1) number = ++runCount_;
  if (number > settings_.lastLogged && !std::exchange(hasSaidThatMoreFollow_, true))
    std::fputs("raylathe: note: later runs of this pixel are left out; --pixel-runs chooses others\n",
               stderr);
  if (recorder.nodeCount() >= kMostNodes || recorder.depth() > kMostDepth) close(run, false);
}

void RayLog::close(Runs::iterator run, bool isComplete) {
  RayTree& tree = run->second.recorder.tree();
  if (settings_.firstLogged <= tree.run && tree.run <= settings_.lastLogged) {
    tree.isComplete = isComplete;
    std::fputs(toText(tree).c_str(), stderr);
    if (!settings_.jsonFile.empty()) write(settings_.jsonFile, toJson(tree));
    if (!settings_.objFile.empty()) write(settings_.objFile, toObj(tree, objVertices_));
    ++written_;
  }
  runs_.erase(run);
}

void RayLog::write(const std::string& path, const std::string& text) const {
  if (!(std::ofstream(path, written_ ? std::ios::app : std::ios::trunc) << text << std::flush))
    std::fprintf(stderr, "raylathe: error: cannot write %s: %s\n", path.c_str(), std::strerror(errno));
}

}  // namespace rl::debug
