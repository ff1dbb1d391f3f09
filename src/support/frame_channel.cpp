#include "support/frame_channel.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>

namespace rl {
namespace {

constexpr uint32_t kMaxSide = 1 << 14;
// Names are in Linux's abstract namespace, and so follow a zero byte and leave no file behind.
constexpr size_t kNameOffset = offsetof(sockaddr_un, sun_path) + 1;

FileDescriptor makeSocket() { return FileDescriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)); }

// Repeats `send` or `recv` until all the bytes have moved.
template <class Byte, class Call>
bool moveAll(Call call, const FileDescriptor& connection, std::span<Byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t moved = call(connection.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (moved > 0)
      bytes = bytes.subspan(moved);
    else if (moved == 0 || errno != EINTR)
      return false;
  }
  return true;
}

bool sendValue(const FileDescriptor& connection, const auto& value) {
  return moveAll(send, connection, std::as_bytes(std::span(&value, 1)));
}

bool receiveValue(const FileDescriptor& connection, auto& value) {
  return moveAll(recv, connection, std::as_writable_bytes(std::span(&value, 1)));
}

// An abstract name has no permissions, so both ends ask who the other is. Gives its process.
std::optional<pid_t> trustedPeer(const FileDescriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0) return std::nullopt;
  if (peer.uid != geteuid()) return std::nullopt;
  return peer.pid;
}

FileDescriptor connectTo(const std::string& channel) {
  sockaddr_un address{AF_UNIX};
  const socklen_t size = kNameOffset + channel.copy(address.sun_path + 1, sizeof address - kNameOffset);
  FileDescriptor connection = makeSocket();
  while (connect(connection.get(), reinterpret_cast<sockaddr*>(&address), size) != 0)
    if (errno != EINTR) return FileDescriptor();
  return connection;
}

}  // namespace

Status sendFrame(const std::string& channel, const FrameShape& shape, const std::byte* pixels) {
  const FileDescriptor connection = connectTo(channel);
  uint8_t reply = 0;
  if (!trustedPeer(connection) || !sendValue(connection, shape) || !receiveValue(connection, reply) ||
      !moveAll(send, connection, std::span(pixels, reply ? shape.size() : 0)))
    return invalidInput(kFrameChannelSetting, ": no `raylathe exec` takes frames at '", channel, "'");
  receiveValue(connection, reply);  // fails when the receiver hangs up
  return {};
}

Result<FrameReceiver> FrameReceiver::open() {
  FrameReceiver receiver;
  receiver.socket_ = makeSocket();
  const int number = receiver.socket_.get();
  sockaddr_un address{AF_UNIX};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  // Given no name, the kernel picks a free one, of hexadecimal digits.
  if (bind(number, generic, sizeof address.sun_family) != 0 || listen(number, SOMAXCONN) != 0 ||
      getsockname(number, generic, &size) != 0)
    return makeError(ErrorKind::Internal, "cannot open a socket for frames: ", std::strerror(errno));
  receiver.channel_.assign(address.sun_path + 1, size - kNameOffset);
  return receiver;
}

std::optional<ReceivedFrame> FrameReceiver::receive(int milliseconds, bool wantsPixels) {
  pollfd waiting{socket_.get(), POLLIN};
  if (poll(&waiting, 1, milliseconds) <= 0) return std::nullopt;
  ReceivedFrame frame{FileDescriptor(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC))};
  const std::optional<pid_t> sender = trustedPeer(frame.connection);
  if (!sender || !receiveValue(frame.connection, frame.shape)) return std::nullopt;
  const auto [width, height, redByte] = frame.shape;
  if (width > kMaxSide || height > kMaxSide || (redByte != 0 && redByte != 2)) return std::nullopt;
  frame.sender = *sender;
  frame.pixels.resize(wantsPixels ? frame.shape.size() : 0);
  if (!sendValue(frame.connection, uint8_t{wantsPixels}) ||
      !moveAll(recv, frame.connection, std::span(frame.pixels)))
    return std::nullopt;
  return frame;
}

}  // namespace rl
