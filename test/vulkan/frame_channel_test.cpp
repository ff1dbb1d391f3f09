// Frames stay with the user who made them.
#include "support/frame_channel.h"

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <future>

namespace rl::test {
namespace {

class OtherUsers : public testing::Test {
 protected:
  static constexpr uid_t kRoot = 0, kNobody = 65534;

  // A socket belongs to whoever began to listen on it.
  void SetUp() override {
    if (geteuid() != kRoot || seteuid(kNobody) != 0) GTEST_SKIP() << "only root can act as another user";
    receiver = FrameReceiver::open().value();
    ASSERT_EQ(seteuid(kRoot), 0);
  }

  bool send() const {
    constexpr std::byte kPixel[FrameShape::kPixelSize] = {};
    return bool(sendFrame(receiver.channel(), {1, 1}, kPixel));
  }

  FrameReceiver receiver;
};

TEST_F(OtherUsers, AreSentNoFrame) {
  std::future sent = std::async(std::launch::async, [&] { return send(); });
  EXPECT_FALSE(receiver.receive(60'000, true));
  EXPECT_FALSE(sent.get());
}

TEST_F(OtherUsers, HaveTheirFramesRefused) {
  const pid_t sender = fork();
  if (sender == 0) _exit(seteuid(kNobody) != 0 || send());
  EXPECT_FALSE(receiver.receive(60'000, true));
  int status = -1;
  waitpid(sender, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace rl::test
