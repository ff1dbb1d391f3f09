#include "run/progress.h"

#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <string>

namespace rl::tool {
namespace {

constexpr size_t kBarWidth = 30;
constexpr std::chrono::milliseconds kInterval(100);
constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

Progress::Progress(uint32_t samples) : samples_(samples), onTerminal_(isatty(STDERR_FILENO)) {}

Progress::~Progress() {
  if (onTerminal_) std::fputs(kWipeLine, stderr);
}

void Progress::show(uint32_t done) {
  Clock::time_point now = Clock::now();
  if (!onTerminal_ || now < nextDrawing_) return;
  nextDrawing_ = now + kInterval;
  std::string bar(kBarWidth * done / samples_, '#');
  bar.resize(kBarWidth, '.');
  std::fprintf(stderr, "%s[%s] sample %u of %u", kWipeLine, bar.c_str(), done + 1, samples_);
  double elapsed = std::chrono::duration<double>(now - start_).count();
  if (done > 0) std::fprintf(stderr, ", %.0f s left", std::ceil(elapsed / done * (samples_ - done)));
}

}  // namespace rl::tool
