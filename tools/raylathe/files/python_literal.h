#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/result.h"

namespace rl::tool {

struct Literal {
  enum class Kind {
    Word,  // a number, True or False
    Text,
    List,  // or a tuple; or a dictionary, as keys and values in turn
  };

  Kind kind = Kind::Word;
  std::string text;
  std::vector<Literal> items;
};

// Reads the subset that NumPy writes in a header.
Result<Literal> parsePythonLiteral(std::string_view text);

}  // namespace rl::tool
