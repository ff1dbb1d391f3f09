#include "cache/disk_cache.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/folder.h"
#include "support/serialise.h"

namespace rl::test {
namespace {

using cache::DiskCache;
using cache::Key;
using cache::keyOf;

// Starts a process whose exit status says whether `check` held.
pid_t checkInChild(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child == 0) _exit(check() ? 0 : 1);
  return child;
}

bool held(pid_t child) {
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

class Disk : public testing::Test {
 protected:
  static constexpr uid_t kNobody = 65534;

  TemporaryFolder folder_;
  DiskCache cache_{folder_.path() / "made/on/demand"};
  const Key key_ = keyOf("one"), otherKey_ = keyOf("two");
  const fs::path file_ = cache_.pathOf(key_);
};

TEST_F(Disk, KeepsEachValueUnderItsKey) {
  EXPECT_EQ(cache_.find(key_), std::nullopt);
  cache_.store(key_, "first");
  cache_.store(otherKey_, "");
  EXPECT_EQ(cache_.find(key_), "first");
  EXPECT_EQ(cache_.find(otherKey_), "");
  EXPECT_EQ(folder_.files().size(), 2u);
}

TEST_F(Disk, IsPrivateWhateverTheUmask) {
  const mode_t previous = umask(0);
  cache_.store(key_, "value");
  umask(previous);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_.path()))
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
}

TEST_F(Disk, IgnoresAndReplacesATruncatedOrCorruptEntry) {
  cache_.store(key_, "value");
  const std::string intact = readFile(file_);
  for (size_t i = 0; i < intact.size(); ++i) {
    writeFile(file_, intact.substr(0, i));
    EXPECT_EQ(cache_.find(key_), std::nullopt) << "cut at " << i;
    std::string corrupt = intact;
    corrupt[i] ^= 1;
    writeFile(file_, corrupt);
    EXPECT_EQ(cache_.find(key_), std::nullopt) << "changed at " << i;
  }
  cache_.store(key_, "value");
  EXPECT_EQ(cache_.find(key_), "value");
}

TEST_F(Disk, IgnoresTheEntryOfAnotherKey) {
  cache_.store(key_, "first");
  cache_.store(otherKey_, "second");
  fs::rename(cache_.pathOf(otherKey_), file_);
  EXPECT_EQ(cache_.find(key_), std::nullopt);
}

TEST_F(Disk, IgnoresWhatOthersCouldHaveWritten) {
  cache_.store(key_, "value");
  fs::permissions(file_, fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(cache_.find(key_), std::nullopt);
  cache_.store(key_, "value");
  if (chown(file_.c_str(), kNobody, kNobody) == 0) EXPECT_EQ(cache_.find(key_), std::nullopt);
}

TEST_F(Disk, DoesNotWaitOnAPipe) {
  fs::create_directories(file_.parent_path());
  ASSERT_EQ(mkfifo(file_.c_str(), S_IRWXU), 0);
  EXPECT_EQ(cache_.find(key_), std::nullopt);
}

TEST_F(Disk, RemovesWhatWasUsedLongestAgoAndNothingElse) {
  const std::string value(1000, 'v');
  DiskCache small(folder_.path(), DiskCache::kShelves * 3500);
  auto keyOnOneShelf = [](uint8_t number) { return Key{0, number}; };
  const fs::path foreign = small.pathOf(Key{}).replace_filename("notes.txt");
  writeFile(foreign, std::string(5000, 'n'));
  for (uint8_t i = 0; i < 3; ++i) {
    small.store(keyOnOneShelf(i), value);
    fs::last_write_time(small.pathOf(keyOnOneShelf(i)),
                        fs::last_write_time(foreign) - std::chrono::hours(9 - i));
  }
  EXPECT_EQ(small.find(keyOnOneShelf(0)), value);
  small.store(keyOnOneShelf(3), value);
  for (uint8_t i = 0; i < 4; ++i) EXPECT_EQ(small.find(keyOnOneShelf(i)).has_value(), i != 1) << int(i);
  EXPECT_TRUE(fs::exists(foreign));
}

TEST_F(Disk, StaysWithinItsCapacity) {
  constexpr uint64_t kCapacity = 200'000;
  DiskCache small(folder_.path(), kCapacity);
  for (uint32_t i = 0; i < 500; ++i) small.store(keyOf(serialise(i)), std::string(i * 10, 'v'));
  uint64_t total = 0;
  for (const fs::path& file : folder_.files()) total += fs::file_size(file);
  EXPECT_THAT(total, testing::AllOf(testing::Le(kCapacity), testing::Gt(kCapacity / 2)));
}

TEST_F(Disk, AReadOnlyFolderStillServes) {
  fs::permissions(folder_.path(), fs::perms::all);
  EXPECT_TRUE(held(checkInChild([&] {
    if (geteuid() == 0 && seteuid(kNobody) != 0) return false;  // the superuser may write anywhere
    const Key neighbour{key_[0]};
    cache_.store(key_, "value");
    fs::permissions(file_.parent_path(), fs::perms::owner_write, fs::perm_options::remove);
    cache_.store(neighbour, "lost");
    const bool serves = cache_.find(key_) == "value" && !cache_.find(neighbour);
    fs::permissions(file_.parent_path(), fs::perms::owner_all);
    return serves;
  })));
}

TEST_F(Disk, AFolderThatCannotBeMadeKeepsNothing) {
  writeFile(folder_.path() / "made", "a file is in the way");
  cache_.store(key_, "value");
  EXPECT_EQ(cache_.find(key_), std::nullopt);
}

TEST_F(Disk, NoRoomLeavesNoFile) {
  EXPECT_TRUE(held(checkInChild([&] {
    const rlimit limit{100, 100};
    setrlimit(RLIMIT_FSIZE, &limit);
    cache_.store(key_, std::string(1000, 'v'));
    return !cache_.find(key_);
  })));
  fs::create_directories(file_ / "in the way");
  cache_.store(key_, "value");
  EXPECT_THAT(folder_.files(), testing::IsEmpty());
}

TEST_F(Disk, ProcessesThatWriteAtOnceSeeWholeEntries) {
  const std::string value(100'000, 'v');
  std::vector<pid_t> children(4);
  for (pid_t& child : children)
    child = checkInChild([&] {
      bool isWhole = true;
      for (int i = 0; i < 20; ++i) {
        cache_.store(key_, value);
        isWhole &= cache_.find(key_) == value;
      }
      return isWhole;
    });
  for (pid_t child : children) EXPECT_TRUE(held(child));
  EXPECT_THAT(folder_.files(), testing::ElementsAre(file_));
}

}  // namespace
}  // namespace rl::test
