#pragma once

#include "commands.h"
#include "raylathe/argument.h"
#include "raylathe/parameter.h"

namespace rl::tool {

Result<raylathe::Number> numberIn(std::string_view word);

// What --arg gives as numbers, or --in gives to a parameter that is no buffer.
Result<raylathe::Argument> valueFor(const raylathe::Parameter& parameter, const ArgumentOptions& given);

}  // namespace rl::tool
