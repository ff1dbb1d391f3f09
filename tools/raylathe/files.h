#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/result.h"

namespace rl::tool {

using Path = std::filesystem::path;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// With its dot, in lower case.
std::string extensionOf(const Path& path);

// A path that the file `from` names, perhaps in the manner of Windows.
Path pathNamedIn(const Path& from, std::string name);

// Refuses a file of more than `limit` bytes.
Result<std::string> readFile(const Path& path, size_t limit);

// Lets a long job fail before it starts.
Status checkWritable(const Path& path);

// On failure, the file that was there is left whole.
Status writeFile(const Path& path, std::string_view content);

// Names the file that an error is about.
template <class T>
Result<T> aboutFile(const Path& path, Result<T> result) {
  if (result) return result;
  return makeError(result.error().kind, path.string(), ": ", result.error().message);
}

}  // namespace rl::tool
