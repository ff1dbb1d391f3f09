#include "library/signature.h"

#include <algorithm>

#include "support/result.h"

namespace raylathe {
namespace {

Status unite(Parameter& known, const Parameter& other) {
  bool formatsDiffer =
      known.format != other.format && known.format != Format::Unknown && other.format != Format::Unknown;
  if (known.kind != other.kind || formatsDiffer)
    return rl::invalidInput(other.description, " clashes with ", known.description);
  for (const std::string& name : other.names)
    if (!known.isNamed(name)) known.names.insert(known.names.end() - 1, name);
  known.count = known.count && other.count ? std::max(known.count, other.count) : 0;
  known.format = std::max(known.format, other.format);
  if (other.type.size > known.type.size) known.type = other.type;
  return {};
}

}  // namespace

void Signature::add(Parameter parameter, Place place) {
  names.insert(parameter.names.begin(), parameter.names.end());
  parameters.push_back(std::move(parameter));
  places.push_back(place);
}

Status Signature::merge(const Signature& other) {
  names.insert(other.names.begin(), other.names.end());
  for (size_t i = 0; i < other.parameters.size(); ++i) {
    const Parameter& parameter = other.parameters[i];
    const Place& place = other.places[i];
    // Push constants that overlap but differ stay apart, and each needs an argument.
    auto isShared = [&](size_t known) {
      return places[known] == place &&
             (!place.offset || parameters[known].description == parameter.description);
    };
    size_t same = 0;
    while (same < places.size() && !isShared(same)) ++same;
    if (same == places.size())
      add(parameter, place);
    else
      RL_TRY(unite(parameters[same], parameter));
  }
  return {};
}

}  // namespace raylathe
