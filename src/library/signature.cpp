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
  if (known.form != other.form) known.form = ImageForm::Unknown;
  if (holdsIntegers(known.usualFormat) != holdsIntegers(other.usualFormat))
    known.usualFormat = Format::Unknown;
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
  constantSize = std::max(constantSize, other.constantSize);
  for (size_t i = 0; i < other.parameters.size(); ++i) RL_TRY(merge(other.parameters[i], other.places[i]));
  for (const FixedSampler& fixed : other.fixedSamplers) RL_TRY(merge(fixed));
  return {};
}

Status Signature::merge(const Parameter& parameter, const Place& place) {
  if (std::ranges::count(fixedSamplers, place, &FixedSampler::place))
    return rl::invalidInput(parameter.description, " clashes with a static sampler");
  names.insert(parameter.names.begin(), parameter.names.end());
  // Push constants that overlap but differ stay apart, and each needs an argument.
  for (size_t known = 0; known < places.size(); ++known)
    if (places[known] == place && (!place.offset || parameters[known].description == parameter.description))
      return unite(parameters[known], parameter);
  add(parameter, place);
  return {};
}

Status Signature::merge(const FixedSampler& fixed) {
  auto known = std::ranges::find(fixedSamplers, fixed.place, &FixedSampler::place);
  bool isNew = known == fixedSamplers.end();
  if (isNew ? std::ranges::count(places, fixed.place) != 0 : known->sampler != fixed.sampler)
    return rl::invalidInput("the static sampler ", registerName(*fixed.place.first),
                            " clashes with another shader's sampler");
  if (isNew) fixedSamplers.push_back(fixed);
  return {};
}

}  // namespace raylathe
