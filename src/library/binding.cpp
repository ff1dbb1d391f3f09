#include "library/binding.h"

#include <algorithm>

#include "abi/descriptors.h"
#include "library/shader_state.h"
#include "library/states.h"
#include "library/values.h"

namespace raylathe {
namespace {

using Kind = Parameter::Kind;

// Whether every number in the type is of one sort, which `sort` then holds.
bool isUniform(const DataType& type, std::optional<DataType>& sort) {
  if (type.kind == DataType::Kind::Opaque) return false;
  if (type.kind == DataType::Kind::Array || type.kind == DataType::Kind::Struct)
    return std::ranges::all_of(type.members,
                               [&](const DataMember& member) { return isUniform(member.type, sort); });
  if (!sort) sort = type;
  return sort->kind == type.kind && sort->size == type.size;
}

// Bytes may view anything, and signs are not told apart.
Status checkNumbers(const DataType& given, const DataType& declared) {
  std::optional<DataType> sort;
  if (given.kind == DataType::Kind::Opaque || !isUniform(declared, sort) || !sort || sort->size == 1)
    return {};
  if (given.size == sort->size &&
      (given.kind == DataType::Kind::Float) == (sort->kind == DataType::Kind::Float))
    return {};
  return invalidInput("it holds ", describe(*sort), ", but the buffer was made from ", describe(given));
}

template <class T>
Result<const T*> resourceAs(const Resource& resource, const char* expected) {
  if (const T* wanted = std::get_if<T>(&resource)) return wanted;
  return invalidInput("it takes ", expected);
}

// Null if the argument is anything else.
const Resource* soleResource(const Argument& argument) {
  const auto* resources = std::get_if<std::vector<Resource>>(&argument.content);
  return resources && resources->size() == 1 ? resources->data() : nullptr;
}

class Binder {
 public:
  Binder(const Device& device, const rl::RootSignature& root, size_t constantSize)
      : device_(device), root_(root) {
    bound.constants.resize(constantSize);
  }

  Status bind(const Parameter& parameter, const Place& place, const Argument& argument) {
    if (!place.offset)
      return bindDescriptors(parameter, *findBinding(root_, place.set, place.binding), argument);
    Bytes bytes = RL_TRY(constantOf(parameter, argument));
    if (*place.offset + bytes.size() > bound.constants.size())
      return invalidInput("it lies outside its block");
    std::ranges::copy(bytes, bound.constants.begin() + *place.offset);
    return {};
  }

  bool isForKernel() const { return root_.words == 0; }

  BoundArguments bound;

 private:
  Status checkDevice(const Device& owner) const {
    if (owner != device_) return invalidInput("it belongs to another device");
    return {};
  }

  Result<uint64_t> addressOf(const Buffer& buffer, const DataType& contents) const {
    RL_TRY(checkDevice(stateOf(buffer).device));
    RL_TRY(checkNumbers(stateOf(buffer).numbers, contents));
    return buffer.address();
  }

  Result<uint64_t> addressOf(const TopLevel& level) const {
    RL_TRY(checkDevice(stateOf(level).device));
    for (const TopLevelState::Model& model : stateOf(level).models)
      if (model.refits != stateOf(model.level).refits)
        return invalidInput("one of its bottom levels has been refitted, so it must be refitted too");
    if (isForKernel() && !stateOf(level).links)
      return invalidInput("one of its bottom levels was not built to serve kernels");
    return level.address();
  }

  Result<uint64_t> addressOf(const BottomLevel& level) const {
    RL_TRY(checkDevice(stateOf(level).device));
    if (!stateOf(level).links) return invalidInput("it was not built to serve kernels");
    return level.address();
  }

  Result<Bytes> pointerTo(const Resource* resource, const DataType& contents) const {
    bool isUntyped = contents.stride == 0;
    if (const auto* buffer = std::get_if<Buffer>(resource))
      return bytesOf(RL_TRY(addressOf(*buffer, contents)));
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

  Result<rl::abi::ImageDescriptor> describeImage(const Parameter& parameter, const Image& image) const {
    const ImageState& state = stateOf(image);
    RL_TRY(checkDevice(state.device));
    uint32_t format = state.layout.format;
    if (parameter.format != Format::Unknown && parameter.format != Format(format))
      return invalidInput("it declares format ", uint32_t(parameter.format), ", but the image has format ",
                          format);
    if (parameter.kind == Kind::StorageImage && !rl::formatInfo(format)->storage)
      return invalidInput("format ", format, " cannot serve a storage image");
    return state.descriptor;
  }

  Result<Bytes> describeResource(const Parameter& parameter, const Resource& resource) const {
    switch (parameter.kind) {
      case Kind::StorageImage:
      case Kind::SampledImage:
        return bytesOf(RL_TRY(describeImage(parameter, *RL_TRY(resourceAs<Image>(resource, "an image")))));
      case Kind::Sampler:
        return bytesOf(descriptorOf(*RL_TRY(resourceAs<Sampler>(resource, "a sampler"))));
      case Kind::Texture: {
        const Texture& texture = *RL_TRY(resourceAs<Texture>(resource, "a texture: an image with a sampler"));
        return bytesOf(TextureDescriptor{RL_TRY(describeImage(parameter, texture.image)),
                                         descriptorOf(texture.sampler)});
      }
      case Kind::TopLevel:
        return bytesOf(rl::abi::StructureDescriptor{
            RL_TRY(addressOf(*RL_TRY(resourceAs<TopLevel>(resource, "a top level"))))});
      default: {
        const Buffer& buffer = *RL_TRY(resourceAs<Buffer>(resource, "a buffer"));
        if (buffer.size() > UINT32_MAX)
          return unsupported("a buffer of 4 GiB or more is reached only by its address");
        return bytesOf(
            rl::abi::BufferDescriptor{RL_TRY(addressOf(buffer, parameter.type)), uint32_t(buffer.size())});
      }
    }
  }

  Status bindDescriptors(const Parameter& parameter, const rl::RootBinding& binding,
                         const Argument& argument) {
    const auto* resources = std::get_if<std::vector<Resource>>(&argument.content);
    if (!resources && parameter.kind == Kind::UniformBuffer) {
      bound.values.push_back(RL_TRY(Buffer::create(device_, RL_TRY(encode(argument, parameter.type)))));
      return bindDescriptors(parameter, binding, bound.values.back());
    }
    if (!resources) return invalidInput("it takes a resource, and not a value");
    if (resources->size() > binding.count)
      return invalidInput("it has room for ", binding.count, ", but ", resources->size(),
                          " resources were given");
    Bytes bytes(resources->size() * binding.stride);
    for (size_t i = 0; i < resources->size(); ++i)
      std::ranges::copy(RL_TRY(describeResource(parameter, (*resources)[i])), &bytes[i * binding.stride]);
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
    if (entry == arguments.end() || std::holds_alternative<std::monostate>(entry->second.content)) continue;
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
