#include "files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace rl::tool {
namespace {

namespace fs = std::filesystem;

Error systemError(const char* action, const Path& path, int cause = errno) {
  return invalidInput("cannot ", action, " ", path.string(), ": ", std::strerror(cause));
}

bool writeAll(const Path& path, const char* mode, std::string_view content) {
  FILE* file = std::fopen(path.c_str(), mode);
  if (!file) return false;
  bool written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  return std::fclose(file) == 0 && written;
}

// A device or a pipe, which is written in place.
bool isSpecial(const Path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

Path followLinks(const Path& path) {
  std::error_code error;
  Path target = fs::weakly_canonical(Path(".") / path, error);
  return error ? path : target;
}

}  // namespace

std::string extensionOf(const Path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

Path pathNamedIn(const Path& from, std::string name) {
  std::ranges::replace(name, '\\', '/');
  return from.parent_path() / name;
}

Result<std::string> readFile(const Path& path, size_t limit) {
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return systemError("read", path);
  std::string content;
  std::array<char, 1 << 16> block;
  while (!std::feof(file.get())) {
    content.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get())) return systemError("read", path);
    if (content.size() > limit) return invalidInput(path.string(), " is larger than ", limit >> 20, " MiB");
  }
  return content;
}

Status checkWritable(const Path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return systemError("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) return systemError("write", path);
  if (!isSpecial(path) && access(followLinks(path).parent_path().c_str(), W_OK) != 0)
    return systemError("write", path);
  return {};
}

Status writeFile(const Path& path, std::string_view content) {
  if (isSpecial(path)) return writeAll(path, "wb", content) ? Status() : systemError("write", path);

  Path target = followLinks(path);
  Path draft = target.parent_path() / (".raylathe-" + std::to_string(getpid()));
  std::error_code ignored;
  if (writeAll(draft, "wbx", content)) {
    if (fs::file_status old = fs::status(target, ignored); fs::exists(old))
      fs::permissions(draft, old.permissions(), ignored);
    if (std::rename(draft.c_str(), target.c_str()) == 0) return {};
  }
  Error error = systemError("write", path);
  fs::remove(draft, ignored);
  return error;
}

}  // namespace rl::tool
