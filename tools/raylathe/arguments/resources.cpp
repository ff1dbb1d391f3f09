#include "arguments/resources.h"

#include <algorithm>

#include "arguments/values.h"

namespace rl::tool {
namespace {

using raylathe::Parameter;
using raylathe::Shader;
using Kind = Parameter::Kind;

// Shaders agree on a resource's binding, and on a push constant's own name.
const std::string& keyOf(const Parameter& parameter) {
  return parameter.kind == Kind::Value ? parameter.names.front() : parameter.names.back();
}

bool mayHoldAddress(const Parameter& parameter) {
  return parameter.kind == Kind::Value && parameter.type.kind == raylathe::DataType::Kind::Unsigned &&
         parameter.type.size == sizeof(uint64_t);
}

bool isReference(const Parameter& parameter) {
  return mayHoldAddress(parameter) && !parameter.type.members.empty();
}

// A file may be meant as a uint64_t's value or as its buffer, and its content cannot tell which.
constexpr std::string_view kBufferSuffix = ".buffer";

// A push constant that is given a buffer or the scene gets its address, as a kernel's pointer does.
Parameter givenResource(Parameter parameter) {
  if (!mayHoldAddress(parameter)) return parameter;
  parameter.type =
      isReference(parameter) ? raylathe::DataType(parameter.type.members[0].type) : raylathe::DataType();
  parameter.kind = Kind::Pointer;
  return parameter;
}

std::string parametersOf(const Shader& shader) {
  return "the parameters are:" + describe(shader.parameters());
}

class Matcher {
 public:
  Matcher(std::span<const Shader> shaders, const RunOptions& options)
      : shaders_(shaders), options_(options) {}

  Result<Bindings> match() {
    for (const auto& [name, given] : options_.arguments) RL_TRY(matchGiven(name, given));
    for (const Shader& shader : shaders_)
      for (const Parameter& parameter : shader.parameters()) RL_TRY(matchOffer(shader, parameter));
    for (const auto& [key, binding] : bindings_)
      if (binding.offer) RL_TRY(binding.about(checkOffer(*binding.offer, binding.parameter)));
    return std::move(bindings_);
  }

 private:
  bool isDeclared(const std::string& name) const {
    return std::ranges::any_of(shaders_, [&](const Shader& shader) { return shader.declares(name); });
  }

  Status matchGiven(const std::string& word, const ArgumentOptions& given) {
    const bool namesBuffer = word.ends_with(kBufferSuffix) && !isDeclared(word);
    const std::string name = word.substr(0, word.size() - (namesBuffer ? kBufferSuffix.size() : 0));
    if (!isDeclared(name))
      return invalidInput(shaders_[0].name(), ": there is no parameter '", name, "'; ",
                          parametersOf(shaders_[0]));
    bool isUsed = false;
    for (const Shader& shader : shaders_) {
      for (const Parameter& parameter : shader.parameters()) {
        if (!parameter.isNamed(name)) continue;
        const std::optional<Offer> offer = offerNamed(given.value.value_or(""));
        const bool isResource = offer || (!given.value && (namesBuffer || isReference(parameter)));
        Binding binding{shader, isResource ? givenResource(parameter) : parameter, offer, &given};
        if (mayHoldAddress(binding.parameter) && !given.value)
          if (const auto value = valueFor(parameter, given); !value)
            return binding.blame(invalidInput(value.error().message,
                                              "; to give it the address of a buffer, call it ", name,
                                              kBufferSuffix));
        if (bindings_.try_emplace(keyOf(parameter), binding).first->second.given != &given)
          return binding.blame(invalidInput("it is given under two names"));
        isUsed = true;
      }
    }
    if (!isUsed && !given.output.empty())
      return invalidInput("no shader uses '", name, "', so there is nothing to write to ", given.output);
    return {};
  }

  // What the command line has given does not count.
  bool isOnlyOneOfItsKind(const Parameter& parameter) const {
    for (const Shader& shader : shaders_) {
      for (const Parameter& other : shader.parameters()) {
        bool isAlike = other.kind == parameter.kind && other.type.stride == parameter.type.stride;
        if (isAlike && keyOf(other) != keyOf(parameter) && !isGiven(other)) return false;
      }
    }
    return parameter.count == 1;
  }

  bool isGiven(const Parameter& parameter) const {
    auto binding = bindings_.find(keyOf(parameter));
    return binding != bindings_.end() && binding->second.given;
  }

  std::optional<Offer> offerFor(const Parameter& parameter) const {
    for (const std::string& name : parameter.names)
      if (std::optional<Offer> offer = offerNamed(name)) return offer;
    if (!isOnlyOneOfItsKind(parameter)) return std::nullopt;
    if (parameter.kind == Kind::StorageImage) return Offer::Image;
    bool isOpaquePointer = parameter.kind == Kind::Pointer && parameter.type.stride == 0;
    if (parameter.kind == Kind::TopLevel || isOpaquePointer) return Offer::Scene;
    return std::nullopt;
  }

  Status matchOffer(const Shader& shader, const Parameter& parameter) {
    if (isGiven(parameter)) return {};
    std::optional<Offer> offer = offerFor(parameter);
    if (!offer) return missing(shader, parameter);
    Binding& known =
        bindings_.try_emplace(keyOf(parameter), shader, givenResource(parameter), offer).first->second;
    known.parameter.format =
        std::max(known.parameter.format, parameter.format);  // if any shader declares one
    if (known.offer == offer) return {};
    return invalidInput(shader.name(), ": ", parameter.description, " clashes with ",
                        known.parameter.description);
  }

  Status checkOffer(Offer offer, const Parameter& parameter) const {
    RL_TRY(checkType(offer, parameter));
    if (offer == Offer::Image || offer == Offer::Frame || options_.hasScene()) return {};
    return invalidInput("it needs a scene; give one with --scene FILE");
  }

  static Error missing(const Shader& shader, const Parameter& parameter) {
    const bool takesNumbers = parameter.kind == Kind::Value && !isReference(parameter);
    const char* advice = takesNumbers                          ? "--arg NAME=NUMBER,..."
                         : parameter.kind == Kind::LocalMemory ? "--arg NAME=BYTES"
                         : parameter.kind == Kind::UniformBuffer
                             ? "--arg NAME=NUMBER,..., --in NAME=FILE or --arg NAME=RESOURCE"
                         : parameter.kind == Kind::Sampler
                             ? "--texture NAME=linear,repeat"
                             : "--in NAME=FILE, --out NAME=FILE or --arg NAME=RESOURCE";
    bool takesResource = !takesNumbers && parameter.kind != Kind::LocalMemory;
    return invalidInput(shader.name(), ": nothing to bind to ", parameter.description, "; give it with ",
                        advice, "; ", parametersOf(shader),
                        takesResource ? "\nthe built-in resources are:" + listOffers() : "");
  }

  std::span<const Shader> shaders_;
  const RunOptions& options_;
  Bindings bindings_;
};

}  // namespace

Error Binding::blame(const Error& error) const {
  return makeError(error.kind, shader.name(), ": ", parameter.description, ": ", error.message, "; ",
                   parametersOf(shader));
}

Result<Bindings> matchParameters(std::span<const Shader> shaders, const RunOptions& options) {
  return Matcher(shaders, options).match();
}

}  // namespace rl::tool
