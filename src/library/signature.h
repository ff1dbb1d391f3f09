// The parameters of a shader or a program, and where their arguments go.
#pragma once

#include <optional>
#include <set>

#include "raylathe/parameter.h"

namespace raylathe {

// A set and binding, for a shader's resource. For anything else, an offset among the launch's constants.
struct Place {
  uint32_t set = 0;
  uint32_t binding = 0;
  std::optional<uint64_t> offset;

  bool operator==(const Place&) const = default;
};

struct Signature {
  std::vector<Parameter> parameters;
  std::vector<Place> places;                 // of each
  std::set<std::string, std::less<>> names;  // those of the parameters, and of what is declared but not used

  void add(Parameter parameter, Place place);
  // Shaders of a pipeline share the resource at a binding, whatever each calls it.
  Status merge(const Signature& other);
};

}  // namespace raylathe
