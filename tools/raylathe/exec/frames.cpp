#include "exec/frames.h"

#include <poll.h>

#include <cstdlib>
#include <iomanip>

#include "child.h"
#include "files/files.h"
#include "files/png.h"
#include "support/frame_channel.h"

namespace rl::tool {
namespace {

constexpr int kTooFewFrames = 1;
constexpr int kPollMilliseconds = 10;

Path pathOf(const Path& folder, uint64_t number) {
  std::ostringstream name;
  name << "frame-" << std::setfill('0') << std::setw(4) << number << ".png";
  return folder / name.str();
}

Status prepareFolder(const Path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) return invalidInput("cannot make the folder ", folder.string(), ": ", error.message());
  return checkWritable(pathOf(folder, 1));
}

// Without alpha, which programs leave at anything.
Status save(const ReceivedFrame& frame, const Path& path) {
  const auto [width, height, redByte] = frame.shape;
  std::vector<uint8_t> colours;
  colours.reserve(frame.pixels.size());
  for (size_t pixel = 0; pixel < frame.pixels.size(); pixel += FrameShape::kPixelSize)
    for (uint32_t byte : {redByte, 1u, 2 - redByte}) colours.push_back(uint8_t(frame.pixels[pixel + byte]));
  return writeFiles({{path, RL_TRY(encodePng(width, height, colours))}});
}

// The sender goes first, so that a wrapper such as xvfb-run can tidy up. It presents nothing more meanwhile.
void endProgram(Child& child, const ReceivedFrame& last) {
  auto hasHungUp = [&] {
    pollfd connection{last.connection.get()};
    return poll(&connection, 1, 0) > 0;
  };
  if (last.sender != 0) endProcess(last.sender, hasHungUp);
  child.end(2);
}

int statusOfEnded(const ExecOptions& options, int status, uint64_t frames) {
  if (frames > 0 && !options.frames) return status;
  const std::string progress =
      frames == 0 ? "before it presented a frame"
                  : "after " + std::to_string(frames) + " of " + std::to_string(options.frames) + " frames";
  report(options.command[0] + " ended with status " + std::to_string(status) + " " + progress);
  return status != 0 ? status : kTooFewFrames;
}

}  // namespace

Result<int> watchFrames(const ExecOptions& options, const std::function<int()>& program) {
  if (options.capture) RL_TRY(prepareFolder(*options.capture));
  FrameReceiver receiver = RL_TRY(FrameReceiver::open());
  setenv(kFrameChannelSetting, receiver.channel().c_str(), 1);
  Child child = RL_TRY(Child::start(program));
  for (uint64_t count = 0;;) {
    const std::optional<ReceivedFrame> frame =
        receiver.receive(kPollMilliseconds, options.capture.has_value());
    if (!frame) {
      if (const std::optional<int> status = child.exitStatus()) return statusOfEnded(options, *status, count);
      continue;
    }
    ++count;
    const Status saved = options.capture ? save(*frame, pathOf(*options.capture, count)) : Status();
    if (saved && count != options.frames) continue;
    endProgram(child, *frame);
    RL_TRY(saved);
    return 0;
  }
}

}  // namespace rl::tool
