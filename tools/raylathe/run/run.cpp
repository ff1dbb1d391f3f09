#include <chrono>
#include <cstdio>

#include "checking.h"
#include "child.h"
#include "commands.h"
#include "files/temporary_folder.h"
#include "inspection.h"
#include "run/interruption.h"
#include "run/job.h"
#include "run/signal_cleanup.h"
#include "run/watch.h"

namespace rl::tool {
namespace {

// A launch may be larger, by what fills its last workgroups. Nothing if the launch is not for the picture's
// pixels.
std::optional<Region> pictureIn(const RunOptions& options) {
  if (options.region || !options.global.empty()) return options.region;
  return Region{options.size.value_or(Size())};
}

using Clock = std::chrono::steady_clock;

void announce(std::span<const FileContent> files, std::chrono::duration<double> elapsed) {
  std::string names;
  for (const FileContent& file : files) names.append(names.empty() ? "" : ", ").append(file.path);
  if (!files.empty()) std::fprintf(stderr, "Wrote %s in %.1f s\n", names.c_str(), elapsed.count());
}

// What is quick to check comes first, so that a mistake does not wait for a large scene.
Result<std::vector<raylathe::Report>> render(const RunOptions& options) {
  const Clock::time_point start = Clock::now();
  raylathe::Device device = RL_TRY(raylathe::Device::open({.target = options.target}));
  ShaderSet shaders = RL_TRY(loadShaderSet(options));
  Job job(device, options, shaders, RL_TRY(matchParameters(shaders.all, options)));
  RL_TRY(job.prepare());
  RL_TRY(job.execute());
  const std::vector<FileContent> files = RL_TRY(job.outputs());
  RL_TRY(writeFiles(files));
  announce(files, Clock::now() - start);
  return device.reports();
}

Status runOnce(const RunOptions& options) {
  if (options.output) {
    RL_TRY(checkPictureName(*options.output));
    RL_TRY(checkWritable(*options.output));
  }
  const Inspection inspection = RL_TRY(Inspection::start(options.inspect, options.check, options.target));
  std::optional<SignalCleanup> cleanup;
  if (inspection.folder()) cleanup.emplace(inspection.folder()->path());
  const Result<std::vector<raylathe::Report>> reports = render(options);
  // The log of a launch that failed may show why.
  const Status saved = reports || inspection.hasLogs() ? inspection.saveLogs() : Status();
  if (!reports) return reports.error();
  RL_TRY(saved);
  RL_TRY(inspection.showProfile(pictureIn(options)));
  return finishChecking(options.check, *reports);
}

// An endless loop or a fault then does not end the watch. A child that is ended cannot remove its temporary
// files, so they go in a folder of the parent's.
Result<int> runInChild(const RunOptions& options, const std::function<bool()>& isUnwanted) {
  const TemporaryFolder folder = RL_TRY(TemporaryFolder::create());
  auto body = [&] {
    setenv("TMPDIR", folder.path().c_str(), 1);
    if (const Status status = runOnce(options); !status) report(status.error().message);
    std::fflush(stdout);
    Interruption::passOn();
    return 0;
  };
  return runToEnd(body, isUnwanted);
}

// Ends only by a signal.
Status runAtEachEdit(const RunOptions& options) {
  while (true) {
    const Watch watch(options);
    bool isOutdated = false;
    const int status = RL_TRY(runInChild(options, [&] { return isOutdated = watch.hasChanged(); }));
    for (int signal : {SIGHUP, SIGINT, SIGTERM})
      if (!isOutdated && status == kSignalled + signal) std::raise(signal);
    if (!isOutdated) report("waiting for a shader to change");
    watch.waitForChange();
  }
}

Result<RunOptions> withPathTracer(RunOptions options) {
  constexpr uint32_t kSamples = 16;
  if (options.scene.empty()) return invalidInput("name a shader, or a --scene for the built-in path tracer");
  options.shaders = {sharedFolder() / "raylathe/pathtracer/trace.comp"};
  options.samples = options.samples.value_or(kSamples);
  options.toneMap = options.toneMap.value_or(ToneMap::Filmic);
  return options;
}

}  // namespace

Status run(const RunOptions& options) {
  if (options.shaders.empty()) return run(RL_TRY(withPathTracer(options)));
  RL_TRY(startChecking(options.check));
  if (options.watches) return runAtEachEdit(options);
  RL_TRY(runOnce(options));
  Interruption::passOn();
  return {};
}

}  // namespace rl::tool
