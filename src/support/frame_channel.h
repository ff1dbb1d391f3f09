// Carries the frames that a program presents from the driver to `raylathe exec`.
//
// Each frame has a connection of its own to a named socket. So frames arrive one at a time from any number of
// threads and processes, also through wrappers that close inherited descriptors. The sender waits until the
// receiver hangs up.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/file_descriptor.h"
#include "support/result.h"

namespace rl {

// The setting that gives the driver the socket's name.
constexpr const char* kFrameChannelSetting = "RAYLATHE_FRAME_CHANNEL";

// Pixels have four bytes, the last of them alpha, and rows are packed tightly.
struct FrameShape {
  static constexpr size_t kPixelSize = 4;

  size_t size() const { return kPixelSize * width * height; }

  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t redByte = 0;  // 0 or 2
};

Status sendFrame(const std::string& channel, const FrameShape& shape, const std::byte* pixels);

struct ReceivedFrame {
  FileDescriptor connection;  // the sender goes on when this closes
  pid_t sender = 0;           // 0 if it is hidden from this process
  FrameShape shape;
  std::vector<std::byte> pixels;
};

class FrameReceiver {
 public:
  static Result<FrameReceiver> open();

  const std::string& channel() const { return channel_; }

  // Nothing if no frame comes in time, or if its sender ends midway or belongs to another user.
  std::optional<ReceivedFrame> receive(int milliseconds, bool wantsPixels);

 private:
  FileDescriptor socket_;
  std::string channel_;
};

}  // namespace rl
