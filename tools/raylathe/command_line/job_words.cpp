#include "command_line/job_words.h"

#include <algorithm>

#include "command_line/job_file.h"
#include "shaders/dxil_files.h"

namespace rl::tool {
namespace {

constexpr size_t kMaxJobFileSize = 1 << 20;

bool isPath(const KnownOption& option, size_t position, const std::string& word) {
  if (option.form == "PATTERN SHADER") return position > 0 && namesFile(word);
  return option.flag.empty() ||
         std::ranges::any_of(std::array{"FILE", "IMAGE", "FOLDER"},
                             [&](const char* form) { return option.form.ends_with(form); });
}

bool isOverridden(const JobSetting& setting, const OptionFinder& find) {
  // Two options of a pair do not go together for one name.
  constexpr std::pair<const char*, const char*> kRivals[] = {
      {"arg", "in"}, {"arg", "out"}, {"arg", "shape"}, {"in", "shape"}};
  auto isGivenWith = [&](const std::string& key) {
    return std::ranges::any_of(find(key)->given, [&](const std::string& word) {
      return setting.name.empty() || word.starts_with(setting.name + "=");
    });
  };
  return isGivenWith(setting.key) || std::ranges::any_of(kRivals, [&](const auto& rivals) {
           auto [one, other] = rivals;
           return (setting.key == one && isGivenWith(other)) || (setting.key == other && isGivenWith(one));
         });
}

Result<std::vector<std::string>> wordsOf(const Path& job, const KnownOption& option, JobSetting setting) {
  if (option.form.starts_with("NAME=") == setting.name.empty())
    return invalidInput("'", setting.key,
                        setting.name.empty() ? "' is a table, by name" : "' is not a table");
  std::vector<std::string>& values = setting.values;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i].empty()) return invalidInput("'", setting.key, "' has an empty value");
    if (!isPath(option, i, values[i])) continue;
    values[i] = pathNamedIn(job, values[i]);
    if (values[i].starts_with('-')) values[i].insert(0, "./");
  }
  if (option.flag.empty() || values.empty()) return values;
  if (option.form == "PATTERN SHADER") {
    values.insert(values.begin(), option.flag);
    return values;
  }
  std::string prefix = option.flag + (option.flag.starts_with("--") ? "=" : "");
  if (!setting.name.empty()) prefix += setting.name + "=";
  std::vector<std::string> words;
  for (const std::string& value : values) {
    if (words.empty() || (option.isRepeatable && setting.name.empty()))
      words.push_back(prefix + value);
    else
      words.back() += "," + value;
  }
  return words;
}

Result<std::vector<std::string>> wordsOfText(const Path& job, std::string_view text,
                                             const OptionFinder& find) {
  std::vector<std::string> all;
  for (const JobSetting& setting : RL_TRY(parseJob(text))) {
    const std::optional<KnownOption> option = find(setting.key);
    if (!option) return invalidInput("line ", setting.line, ": `run` has no option '", setting.key, "'");
    if (isOverridden(setting, find)) continue;
    const Result<std::vector<std::string>> words = wordsOf(job, *option, setting);
    if (!words) return invalidInput("line ", setting.line, ": ", words.error().message);
    all.insert(option->flag.empty() ? all.begin() : all.end(), words->begin(), words->end());
  }
  return all;
}

}  // namespace

Result<std::vector<std::string>> wordsOfJob(const Path& path, const OptionFinder& find) {
  const std::string text = RL_TRY(readFile(path, kMaxJobFileSize));
  RL_TRY(checkEncoding(path, text));
  return aboutFile(path, wordsOfText(path, text, find));
}

}  // namespace rl::tool
