#pragma once

#include <functional>
#include <string>

#include "raylathe/handle.h"
#include "raylathe/report.h"
#include "raylathe/result.h"

namespace raylathe {

struct DeviceOptions {
  std::string target;      // host, avx2, avx512, neon, scalar or ptx; empty for RAYLATHE_TARGET, or else host
  unsigned threads = 0;    // 0 for RAYLATHE_THREADS, or else every available processor
  bool check = false;      // checking mode, which RAYLATHE_CHECK=1 turns on too
  uint32_t stepLimit = 0;  // in checking mode; 0 for RAYLATHE_STEP_LIMIT, or else the default
};

// The CPU or a GPU. When any call returns, its results can be used and its input may go.
class RAYLATHE_API Device : public Handle<struct DeviceState> {
 public:
  using Handle::Handle;

  // Fails if this machine cannot run the target.
  static Result<Device> open(const DeviceOptions& options = {});

  std::string name() const;
  unsigned threads() const;
  // Of compiled shaders; empty if none are kept.
  std::string cacheFolder() const;

  bool isChecking() const;

  // What checking mode has found so far, in the order in which it went to standard error.
  std::vector<Report> reports() const;

  // Lends the device's host threads: calls `work` once for each index below `count`, and returns the error of
  // the lowest index that failed.
  Status forEach(size_t count, const std::function<Status(size_t)>& work) const;
};

}  // namespace raylathe
