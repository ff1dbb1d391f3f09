#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>

#include "files/files.h"

namespace rl::tool {

// It goes with all that it holds.
class TemporaryFolder {
 public:
  static Result<TemporaryFolder> create() {
    std::error_code error;
    const Path parent = std::filesystem::temp_directory_path(error);
    std::string name = error ? Path() : std::filesystem::absolute(parent, error) / "raylathe-XXXXXX";
    if (error || !mkdtemp(name.data()))
      return invalidInput("cannot make a temporary folder: ", error ? error.message() : std::strerror(errno));
    return TemporaryFolder(name);
  }

  const Path& path() const { return *path_; }

 private:
  struct Remove {
    void operator()(const Path* path) const {
      std::error_code ignored;
      std::filesystem::remove_all(*path, ignored);
      delete path;
    }
  };

  explicit TemporaryFolder(const Path& path) : path_(new Path(path)) {}

  std::unique_ptr<const Path, Remove> path_;
};

}  // namespace rl::tool
