#include "command_line/job_file.h"

#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace rl::tool {
namespace {

// Each dot in a key is a level of tables, which toml++ walks by recursion and does not limit.
constexpr ptrdiff_t kMaxDots = 10000;

Result<std::string> textOf(const toml::node& value) {
  if (const auto* text = value.as_string()) return text->get();
  if (const auto* flag = value.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* integer = value.as_integer()) return std::to_string(integer->get());
  if (const auto* real = value.as_floating_point()) {
    std::array<char, 32> digits{};
    return std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), real->get()).ptr);
  }
  return invalidInput("line ", value.source().begin.line, ": expected text, a number, true or false");
}

// Lists within lists run on, as the columns of a matrix do.
Status appendValues(const toml::node& node, std::vector<std::string>& values) {
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& element : *list) RL_TRY(appendValues(element, values));
    return {};
  }
  values.push_back(RL_TRY(textOf(node)));
  return {};
}

Result<std::vector<JobSetting>> settingsOf(const toml::table& job) {
  std::vector<JobSetting> settings;
  auto add = [&](std::string_view key, std::string_view name, const toml::node& node) {
    settings.push_back({std::string(key), std::string(name), {}, node.source().begin.line});
    return appendValues(node, settings.back().values);
  };
  for (const auto& [key, node] : job) {
    if (const toml::table* entries = node.as_table()) {
      for (const auto& [name, value] : *entries) RL_TRY(add(key, name, value));
    } else if (node.is_array() && node.is_homogeneous(toml::node_type::array)) {
      for (const toml::node& list : *node.as_array()) RL_TRY(add(key, "", list));
    } else {
      RL_TRY(add(key, "", node));
    }
  }
  return settings;
}

}  // namespace

Result<std::vector<JobSetting>> parseJob(std::string_view text) {
  if (std::ranges::count(text, '.') > kMaxDots)
    return unsupported("it has more than ", kMaxDots, " dots; put long lists of numbers in .npy files");
  try {
    return settingsOf(toml::parse(text));
  } catch (const toml::parse_error& error) {
    return invalidInput("line ", error.source().begin.line, ": ", error.description());
  }
}

}  // namespace rl::tool
