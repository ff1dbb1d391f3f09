// Finds what each parameter of a run's shaders gets: what the command line gives it, or one of the offers.
#pragma once

#include <map>

#include "arguments/offers.h"
#include "commands.h"
#include "raylathe/shader.h"

namespace rl::tool {

struct Binding {
  raylathe::Shader shader;
  raylathe::Parameter parameter;
  std::optional<Offer> offer;
  const ArgumentOptions* given = nullptr;

  // Says which parameter an error is about, and lists the others.
  Error blame(const Error& error) const;

  template <class T>
  Result<T> about(Result<T> result) const {
    if (result) return result;
    return blame(result.error());
  }
};

// By a name that the library knows the parameter by.
using Bindings = std::map<std::string, Binding>;

Result<Bindings> matchParameters(std::span<const raylathe::Shader> shaders, const RunOptions& options);

}  // namespace rl::tool
