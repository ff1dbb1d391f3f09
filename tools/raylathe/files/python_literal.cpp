#include "files/python_literal.h"

#include <algorithm>

namespace rl::tool {
namespace {

constexpr unsigned kMaxDepth = 64;
constexpr std::string_view kOpening = "([{", kClosing = ")]}";

void skip(std::string_view& rest, std::string_view letters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(letters), rest.size()));
}

Result<Literal> takeText(std::string_view& rest) {
  Literal literal{Literal::Kind::Text};
  for (size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == rest[0]) {
      rest.remove_prefix(i + 1);
      return literal;
    }
    if (rest[i] == '\\' && i + 1 < rest.size()) ++i;
    literal.text += rest[i];
  }
  return invalidInput("a string has no end");
}

Result<Literal> take(std::string_view& rest, unsigned depth) {
  if (rest.empty()) return invalidInput("it ends too soon");
  if (depth > kMaxDepth) return invalidInput("it nests more than ", kMaxDepth, " deep");
  if (rest[0] == '\'' || rest[0] == '"') return takeText(rest);
  if (size_t bracket = kOpening.find(rest[0]); bracket != std::string_view::npos) {
    Literal list{Literal::Kind::List};
    rest.remove_prefix(1);
    while (skip(rest, " \n,:"), !rest.starts_with(kClosing[bracket]))
      list.items.push_back(RL_TRY(take(rest, depth + 1)));
    rest.remove_prefix(1);
    return list;
  }
  std::string_view word = rest.substr(0, rest.find_first_of(" \n,:)]}"));
  if (word.empty()) return invalidInput("'", rest[0], "' is out of place");
  rest.remove_prefix(word.size());
  return Literal{Literal::Kind::Word, std::string(word)};
}

}  // namespace

Result<Literal> parsePythonLiteral(std::string_view text) {
  skip(text, " ");
  return take(text, 0);
}

}  // namespace rl::tool
