// Turns a job file into words for the command line, so that both are checked by one parser.
#pragma once

#include <functional>
#include <optional>

#include "files/files.h"

namespace rl::tool {

struct KnownOption {
  std::string flag;  // "--size" or "-D"; empty for the shaders
  std::string form;  // as the help shows it: "FILE", "NAME=VALUE"
  bool isRepeatable = false;
  std::vector<std::string> given;  // on the command line, which goes before the job
};

using OptionFinder = std::function<std::optional<KnownOption>(const std::string& key)>;

// The shaders come first. Paths in the file are relative to it.
Result<std::vector<std::string>> wordsOfJob(const Path& path, const OptionFinder& find);

}  // namespace rl::tool
