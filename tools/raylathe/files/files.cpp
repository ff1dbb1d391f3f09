#include "files/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <set>

namespace rl::tool {
namespace {

namespace fs = std::filesystem;

Error systemError(const char* action, const Path& path, int cause = errno) {
  return invalidInput("cannot ", action, " ", path.string(), ": ", std::strerror(cause));
}

bool writeAll(const Path& path, const char* mode, const FileContent& content) {
  FILE* file = std::fopen(path.c_str(), mode);
  if (!file) return false;
  auto write = [&](std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  };
  bool written = write(content.header) && write(content.body);
  return std::fclose(file) == 0 && written;
}

// A device or a pipe, which is written in place.
bool isSpecial(const Path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

// The last link may lead to a file that is not there yet.
Path followLinks(const Path& path, int linksLeft = 40) {
  std::error_code error;
  Path target = fs::weakly_canonical(Path(".") / path, error);
  if (error) return path;
  Path missing = fs::read_symlink(target, error);
  return error || linksLeft == 0 ? target : followLinks(target.parent_path() / missing, linksLeft - 1);
}

// Only while it lives, since a program that the command starts would inherit that.
class IgnoredSignal {
 public:
  explicit IgnoredSignal(int signal) : signal_(signal), previous_(std::signal(signal, SIG_IGN)) {}
  IgnoredSignal(const IgnoredSignal&) = delete;
  IgnoredSignal& operator=(const IgnoredSignal&) = delete;
  ~IgnoredSignal() { std::signal(signal_, previous_); }

 private:
  int signal_;
  sighandler_t previous_;
};

// Files beside their targets, which go unless they replace them.
class Drafts {
 public:
  Drafts() = default;
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    for (const Draft& draft : drafts_) std::remove(draft.path.c_str());
  }

  Status add(const FileContent& file) {
    Path target = followLinks(file.path);
    Path path = target.parent_path() /
                (".raylathe-" + std::to_string(getpid()) + "-" + std::to_string(drafts_.size()));
    drafts_.push_back({path, target});
    if (!writeAll(path, "wbx", file)) return systemError("write", file.path);
    std::error_code ignored;
    if (fs::file_status old = fs::status(target, ignored); fs::exists(old))
      fs::permissions(path, old.permissions(), ignored);
    return {};
  }

  Status replaceTargets() {
    for (const auto& [path, target] : drafts_)
      if (std::rename(path.c_str(), target.c_str()) != 0) return systemError("write", target);
    return {};
  }

 private:
  struct Draft {
    Path path, target;
  };

  std::vector<Draft> drafts_;
};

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

Status checkEncoding(const Path& path, std::string_view text) {
  if (!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF")) return {};
  return unsupported(path.string(), " is UTF-16; save it as UTF-8");
}

Result<std::string> readFile(const Path& path, size_t limit) {
  std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) return systemError("read", path);
  std::string content;
  std::error_code unknown;
  if (uintmax_t size = fs::file_size(path, unknown); !unknown && size <= limit) content.reserve(size);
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

Status checkDistinct(const std::vector<Path>& paths) {
  std::set<Path> targets;
  for (const Path& path : paths)
    if (!isSpecial(path) && !targets.insert(followLinks(path)).second)
      return invalidInput("two outputs go to ", path.string());
  return {};
}

Status checkSpares(const Path& output, const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs)
    if (!checkDistinct({input, output})) return invalidInput("an output would replace ", input);
  return {};
}

Status writeFiles(const std::vector<FileContent>& files) {
  // These would end the command before it could remove its drafts.
  const IgnoredSignal tooLarge(SIGXFSZ), brokenPipe(SIGPIPE);
  Drafts drafts;
  for (const FileContent& file : files) {
    if (!isSpecial(file.path))
      RL_TRY(drafts.add(file));
    else if (!writeAll(file.path, "wb", file))
      return systemError("write", file.path);
  }
  return drafts.replaceTargets();
}

Status flushOutput() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout)) return invalidInput("cannot write to standard output");
  return {};
}

Path sharedFolder() {
  std::error_code ignored;
  return fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "share";
}

}  // namespace rl::tool
