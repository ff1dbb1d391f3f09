#include "support/serialise.h"

#include <gmock/gmock.h>

#include <map>

namespace rl {
namespace {

struct Inner {
  enum class Kind : uint8_t { Plain, Fancy } kind = Kind::Plain;
  bool flag = false;
  std::optional<double> weight;
  bool operator==(const Inner&) const = default;
};

struct Outer {
  std::array<uint32_t, 3> size{};
  std::vector<Inner> parts;
  std::vector<std::string> names;
  bool operator==(const Outer&) const = default;
};

const Outer kSample{{1, 2, 3}, {{Inner::Kind::Fancy, true, 0.5}, {}}, {"a", "", "bc"}};

TEST(Serialise, EveryMemberComesBack) {
  Outer copy;
  ASSERT_TRUE(deserialise(serialise(kSample), copy));
  EXPECT_EQ(copy, kSample);
}

TEST(Serialise, TooFewOrTooManyBytesAreRefused) {
  const std::string bytes = serialise(kSample);
  for (size_t size = 0; size < bytes.size(); ++size) {
    Outer copy;
    EXPECT_FALSE(deserialise(bytes.substr(0, size), copy)) << size;
  }
  Outer copy;
  EXPECT_FALSE(deserialise(bytes + '\0', copy));
}

TEST(Serialise, AHugeCountAllocatesNothing) {
  std::vector<Inner> parts;
  EXPECT_FALSE(deserialise(serialise(UINT64_MAX), parts));
  EXPECT_TRUE(parts.empty());
}

TEST(Serialise, BoundariesBetweenValuesCount) {
  using namespace std::string_literals;
  EXPECT_NE(serialise("ab"s, "c"s), serialise("a"s, "bc"s));
  EXPECT_NE(serialise(std::optional<int>(0)), serialise(std::optional<int>()));
  EXPECT_NE(serialise(std::map<int, int>{{1, 2}}), serialise(std::map<int, int>{{2, 1}}));
  EXPECT_NE(serialise(std::variant<int, unsigned>(1)), serialise(std::variant<int, unsigned>(1u)));
}

}  // namespace
}  // namespace rl
