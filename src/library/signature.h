// The parameters of a shader or a program, and where their arguments go.
#pragma once

#include <optional>
#include <set>

#include "raylathe/parameter.h"
#include "raylathe/root_signature.h"

namespace raylathe {

// A set and binding, for a shader's resource. For anything else, an offset among the launch's constants.
struct Place {
  uint32_t set = 0;
  uint32_t binding = 0;
  std::optional<uint64_t> offset;
  std::optional<Register> first;  // of DXIL's resource, or of the one whose counter this is
  bool isCounter = false;

  bool operator==(const Place&) const = default;
};

// A binding that takes no argument.
struct FixedSampler {
  Place place;
  Sampler sampler;
};

struct Signature {
  std::vector<Parameter> parameters;
  std::vector<Place> places;                 // of each
  std::set<std::string, std::less<>> names;  // those of the parameters, and of what is declared but not used
  std::vector<FixedSampler> fixedSamplers;
  uint32_t constantSize = 0;  // of a shader's push constants

  void add(Parameter parameter, Place place);
  // Shaders of a pipeline share the resource at a binding, whatever each calls it.
  Status merge(const Signature& other);
  Status merge(const Parameter& parameter, const Place& place);
  Status merge(const FixedSampler& fixed);
};

}  // namespace raylathe
