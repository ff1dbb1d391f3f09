#include "library/binding.h"

#include <algorithm>

#include "library/descriptors.h"
#include "library/shader_state.h"
#include "library/states.h"
#include "library/values.h"

namespace raylathe {
namespace {

using Kind = Parameter::Kind;

class Binder {
 public:
  Binder(const Device& device, const rl::RootSignature& root, size_t constantSize)
      : device_(device), root_(root) {
    bound.constants.resize(constantSize);
  }

  Status bind(const Parameter& parameter, const Place& place, const Argument& argument) {
    if (!place.offset) return bindDescriptors(parameter, place, argument);
    Bytes bytes = RL_TRY(constantOf(parameter, argument));
    if (*place.offset + bytes.size() > bound.constants.size())
      return invalidInput("it lies outside its block");
    std::ranges::copy(bytes, bound.constants.begin() + *place.offset);
    return {};
  }

  void bind(const FixedSampler& fixed) {
    uint32_t offset = findBinding(root_, fixed.place.set, fixed.place.binding)->offset;
    bound.descriptors.push_back({offset, bytesOf(descriptorOf(fixed.sampler))});
  }

  bool isForKernel() const { return root_.words == 0; }

  BoundArguments bound;

 private:
  Result<uint64_t> addressOf(const TopLevel& level) const {
    uint64_t address = RL_TRY(raylathe::addressOf(device_, level));
    if (isForKernel() && !stateOf(level).links)
      return invalidInput("one of its bottom levels was not built to serve kernels");
    return address;
  }

  Result<uint64_t> addressOf(const BottomLevel& level) const {
    RL_TRY(checkDevice(device_, stateOf(level).device));
    if (!stateOf(level).links) return invalidInput("it was not built to serve kernels");
    return level.address();
  }

  Result<Bytes> pointerTo(const Resource* resource, const DataType& contents) const {
    bool isUntyped = contents.stride == 0;
    if (const auto* buffer = std::get_if<Buffer>(resource))
      return bytesOf(RL_TRY(raylathe::addressOf(device_, *buffer, contents)));
    if (const auto* level = std::get_if<TopLevel>(resource); level && isUntyped)
      return bytesOf(RL_TRY(addressOf(*level)));
    if (const auto* level = std::get_if<BottomLevel>(resource); level && isUntyped && isForKernel())
      return bytesOf(RL_TRY(addressOf(*level)));
    return invalidInput("it takes a buffer", isUntyped ? " or a top level" : "");
  }

  Result<Bytes> constantOf(const Parameter& parameter, const Argument& argument) const {
    const Resource* resource = soleResource(argument);
    if (parameter.kind == Kind::Pointer) return pointerTo(resource, parameter.type);
    if (parameter.kind == Kind::LocalMemory) {
      const auto* memory = std::get_if<LocalMemory>(&argument.content);
      if (!memory || memory->size == 0) return invalidInput("it takes a size of local memory, above 0");
      return bytesOf(memory->size);
    }
    bool holdsAddress =
        parameter.type.kind == DataType::Kind::Unsigned && parameter.type.size == sizeof(uint64_t);
    return resource && holdsAddress ? pointerTo(resource, {}) : encode(argument, parameter.type);
  }

  Status bindDescriptors(const Parameter& parameter, const Place& place, const Argument& argument) {
    const rl::RootBinding& binding = *findBinding(root_, place.set, place.binding);
    const auto* resources = std::get_if<std::vector<Resource>>(&argument.content);
    if (!resources && parameter.kind == Kind::UniformBuffer) {
      bound.values.push_back(RL_TRY(Buffer::create(device_, RL_TRY(encode(argument, parameter.type)))));
      return bindDescriptors(parameter, place, bound.values.back());
    }
    if (!resources) return invalidInput("it takes a resource, and not a value");
    if (resources->size() > binding.count)
      return invalidInput("it has room for ", binding.count, ", but ", resources->size(),
                          " resources were given",
                          parameter.count ? "" : " (ProgramOptions::unsizedArrayLength makes more)");
    bool isDxil = place.first || parameter.kind == Kind::Heap;
    Bytes bytes(resources->size() * binding.stride);
    for (size_t i = 0; i < resources->size(); ++i)
      std::ranges::copy(RL_TRY(describeResource(device_, parameter, isDxil, (*resources)[i])),
                        &bytes[i * binding.stride]);
    bound.descriptors.push_back({binding.offset, std::move(bytes)});
    return {};
  }

  const Device& device_;
  const rl::RootSignature& root_;
};

// Null if there is none.
Result<const Arguments::value_type*> argumentFor(const Parameter& parameter, const Arguments& arguments) {
  const Arguments::value_type* found = nullptr;
  for (const std::string& name : parameter.names) {
    auto entry = arguments.find(name);
    if (entry == arguments.end() || isMissing(entry->second)) continue;
    if (found)
      return invalidInput("the arguments '", found->first, "' and '", name, "' are for the same parameter");
    found = &*entry;
  }
  return found;
}

// Returns whether the block was given whole. Its members may then be left out.
Result<bool> takePushConstants(const Arguments& arguments, Bytes& constants) {
  auto whole = arguments.find(kPushConstants);
  if (whole == arguments.end() || constants.empty()) return false;
  DataType block{DataType::Kind::Struct, constants.size()};
  if (!std::holds_alternative<Bytes>(whole->second.content)) return invalidInput("it takes bytes");
  constants = RL_TRY(encode(whole->second, block));
  return true;
}

Result<BoundArguments> bindAll(Binder binder, const Signature& signature, const Arguments& arguments) {
  for (const auto& [name, argument] : arguments)
    if (!signature.names.contains(name)) return invalidInput("there is no parameter '", name, "'");
  bool hasBlock =
      !binder.isForKernel() && RL_TRY(about("the argument '" + std::string(kPushConstants) + "'",
                                            takePushConstants(arguments, binder.bound.constants)));
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    const Parameter& parameter = signature.parameters[i];
    const Arguments::value_type* given = RL_TRY(argumentFor(parameter, arguments));
    if (!given && hasBlock && parameter.kind == Kind::Value) continue;
    if (!given) return invalidInput("the argument '", parameter.names[0], "' is missing");
    if (Status done = binder.bind(parameter, signature.places[i], given->second); !done)
      return rl::makeError(done.error().kind, "the argument '", given->first,
                           "' does not fit: ", done.error().message);
  }
  for (const FixedSampler& fixed : signature.fixedSamplers) binder.bind(fixed);
  return std::move(binder.bound);
}

}  // namespace

Result<BoundArguments> bindArguments(const Device& device, const Signature& signature,
                                     const rl::RootSignature& root, size_t constantSize,
                                     const Arguments& arguments) {
  Result<BoundArguments> bound = bindAll(Binder(device, root, constantSize), signature, arguments);
  if (bound) return bound;
  return rl::makeError(bound.error().kind, bound.error().message,
                       "; the parameters are:", describe(signature.parameters));
}

}  // namespace raylathe
