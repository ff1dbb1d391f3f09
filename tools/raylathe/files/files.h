#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support/result.h"

namespace rl::tool {

using Path = std::filesystem::path;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// With its dot, in lower case.
std::string extensionOf(const Path& path);

// A path that the file `from` names, perhaps in the manner of Windows.
Path pathNamedIn(const Path& from, std::string name);

// Refuses UTF-16, as PowerShell writes it, which a parser would call a strange character on line 1.
Status checkEncoding(const Path& path, std::string_view text);

// Refuses a file of more than `limit` bytes.
Result<std::string> readFile(const Path& path, size_t limit = SIZE_MAX);

// Lets a long job fail before it starts.
Status checkWritable(const Path& path);

// Refuses two names for one file.
Status checkDistinct(const std::vector<Path>& paths);

// Refuses an output that is one of the inputs.
Status checkSpares(const Path& output, const std::vector<std::string>& inputs);

struct FileContent {
  Path path;
  std::string body;
  std::string header;  // goes first
};

// No file is replaced until all have been written.
Status writeFiles(const std::vector<FileContent>& files);

// Fails if anything that was printed has not reached standard output.
Status flushOutput();

// ../share, from the command's own folder.
Path sharedFolder();

inline Path driverManifest() { return sharedFolder() / "vulkan/icd.d/raylathe_icd.json"; }

// Names the file that an error is about.
template <class T>
Result<T> aboutFile(const Path& path, Result<T> result) {
  if (result) return result;
  return makeError(result.error().kind, path.string(), ": ", result.error().message);
}

}  // namespace rl::tool
