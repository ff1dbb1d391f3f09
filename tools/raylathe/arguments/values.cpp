#include "arguments/values.h"

#include <charconv>

#include "arguments/elements.h"

namespace rl::tool {
namespace {

using raylathe::Number;
using Kind = raylathe::Parameter::Kind;

template <class T>
std::optional<Number> parse(std::string_view word, auto... base) {
  T number{};
  auto [end, error] = std::from_chars(word.begin(), word.end(), number, base...);
  if (error != std::errc() || end != word.end()) return std::nullopt;
  return number;
}

Result<std::vector<Number>> numbersIn(std::string_view text) {
  std::vector<Number> numbers;
  for (size_t start = 0; start <= text.size();) {
    std::string_view word = text.substr(start, text.find(',', start) - start);
    numbers.push_back(RL_TRY(numberIn(word)));
    start += word.size() + 1;
  }
  return numbers;
}

}  // namespace

Result<Number> numberIn(std::string_view word) {
  while (word.starts_with(' ') || word.starts_with('+')) word.remove_prefix(1);
  while (word.ends_with(' ')) word.remove_suffix(1);
  if (word == "true" || word == "false") return Number(word == "true");
  std::optional<Number> number =
      word.starts_with("0x") ? parse<uint64_t>(word.substr(2), 16) : parse<uint64_t>(word);
  if (!number && word != "-0") number = parse<int64_t>(word);
  if (!number) number = parse<double>(word);
  if (!number && word.ends_with('f')) number = parse<double>(word.substr(0, word.size() - 1));
  if (!number) return invalidInput("'", word, "' is not a number");
  return *number;
}

Result<raylathe::Argument> valueFor(const raylathe::Parameter& parameter, const ArgumentOptions& given) {
  if (parameter.kind == Kind::Value && !given.input.empty() && given.output.empty()) {
    std::string file = RL_TRY(loadArray(given.input, elementsOf(parameter))).bufferBytes;
    std::span bytes = std::as_bytes(std::span(file));
    return raylathe::Argument(raylathe::Bytes(bytes.begin(), bytes.end()));
  }
  if (!given.value) return invalidInput("it is not a buffer, so it takes --arg");
  if (parameter.kind != Kind::Value && parameter.kind != Kind::LocalMemory &&
      parameter.kind != Kind::UniformBuffer)
    return invalidInput("it takes no numbers, and '", *given.value, "' is not a built-in resource");
  std::vector<Number> numbers = RL_TRY(numbersIn(*given.value));
  if (parameter.kind != Kind::LocalMemory) return raylathe::Argument(numbers);
  const auto* size = std::get_if<uint64_t>(&numbers[0].value);
  if (!size || numbers.size() != 1) return invalidInput("it takes a number of bytes");
  return raylathe::Argument(raylathe::LocalMemory{*size});
}

}  // namespace rl::tool
