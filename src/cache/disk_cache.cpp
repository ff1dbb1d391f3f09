// LLVM's TempFile and pruneCache do not suit a driver: the one installs signal handlers, and the other ends
// the process if its folder goes away.
#include "cache/disk_cache.h"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rl::cache {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char* kExtension = ".rlcache";
// A file's time tells when it was last used. Setting it is a write to the disk.
constexpr time_t kSecondsBetweenStamps = 60;

// Entries hold machine code, so one that somebody else could have written is never loaded.
bool isPrivateFile(const struct stat& file) {
  return S_ISREG(file.st_mode) && file.st_uid == geteuid() && !(file.st_mode & (S_IWGRP | S_IWOTH));
}

// Writing past the limit would raise SIGXFSZ.
bool isWithinFileSizeLimit(uint64_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

// A file that a killed process left half written has the same extension, and so goes in its turn.
void shrinkTo(const std::filesystem::path& shelf, uint64_t capacity) {
  std::vector<std::tuple<llvm::sys::TimePoint<>, std::string, uint64_t>> files;
  std::error_code error;
  for (fs::directory_iterator file(shelf.native(), error), end; !error && file != end; file.increment(error))
    if (auto status = file->status(); status && file->path().ends_with(kExtension))
      files.emplace_back(status->getLastModificationTime(), file->path(), status->getSize());
  std::ranges::sort(files, std::greater());
  uint64_t total = 0;
  for (const auto& [used, path, size] : files)
    if (total += size; total > capacity) unlink(path.c_str());
}

void writeAtomically(const std::filesystem::path& path, std::string_view bytes) {
  std::string temporary = path.native() + "-XXXXXX" + kExtension;
  const int descriptor = mkostemps(temporary.data(), std::strlen(kExtension), O_CLOEXEC);
  if (descriptor < 0) return;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << bytes;
  stream.close();
  if (stream.has_error() || fs::rename(temporary, path.native())) unlink(temporary.c_str());
  stream.clear_error();
}

}  // namespace

std::filesystem::path DiskCache::pathOf(const Key& key) const {
  return folder_ / std::to_string(key[0] % kShelves) / (llvm::toHex(key, /*LowerCase=*/true) + kExtension);
}

std::optional<std::string> DiskCache::find(const Key& key) const {
  const int descriptor = open(pathOf(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (descriptor < 0) return std::nullopt;
  llvm::scope_exit closing([&] { close(descriptor); });
  struct stat file{};
  if (fstat(descriptor, &file) != 0 || !isPrivateFile(file) || uint64_t(file.st_size) > shelfCapacity_)
    return std::nullopt;
  std::string sealed(file.st_size, '\0');
  if (read(descriptor, sealed.data(), sealed.size()) != file.st_size) return std::nullopt;
  std::optional<Entry> entry = unseal(sealed);
  if (!entry || entry->key != key) return std::nullopt;
  if (std::abs(time(nullptr) - file.st_mtime) > kSecondsBetweenStamps) futimens(descriptor, nullptr);
  return std::move(entry->value);
}

void DiskCache::store(const Key& key, std::string_view value) {
  const std::string sealed = seal(key, value);
  const std::filesystem::path path = pathOf(key), shelf = path.parent_path();
  if (sealed.size() > shelfCapacity_ || !isWithinFileSizeLimit(sealed.size())) return;
  if (fs::create_directories(shelf.native(), /*IgnoreExisting=*/true, fs::owner_all)) return;
  shrinkTo(shelf, shelfCapacity_ - sealed.size());
  writeAtomically(path, sealed);
}

}  // namespace rl::cache
