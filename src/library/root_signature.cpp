#include "raylathe/root_signature.h"

#include <algorithm>

#include "frontend/dxil/container.h"
#include "frontend/dxil/root_map.h"
#include "frontend/dxil/root_parser.h"
#include "library/descriptors.h"
#include "library/shader_state.h"
#include "library/states.h"
#include "library/values.h"

namespace raylathe {
namespace {

Result<uint64_t> rootDescriptorOf(const Argument& argument) {
  const Resource* resource = soleResource(argument);
  if (const auto* buffer = std::get_if<Buffer>(resource)) return buffer->address();
  if (const auto* view = std::get_if<BufferView>(resource)) {
    RL_TRY(checkStart(*view, kDxilViewAlignment));
    return view->buffer.address() + view->offset;
  }
  if (const auto* level = std::get_if<TopLevel>(resource)) return level->address();
  return invalidInput("it takes a buffer or a top level");
}

Result<Bytes> encodeFor(const RootParameter& parameter, const Argument& argument) {
  if (isMissing(argument)) return Bytes();
  if (const auto* constants = std::get_if<RootConstants>(&parameter))
    return encodeWords(argument, constants->words);
  if (std::holds_alternative<RootDescriptor>(parameter)) return bytesOf(RL_TRY(rootDescriptorOf(argument)));
  return bytesOf(RL_TRY(heapIndexOf(argument)));
}

}  // namespace

Result<RootSignature> RootSignature::read(std::string_view container) {
  rl::dxil::Parts parts = RL_TRY(rl::dxil::findParts(container));
  if (!parts.rootSignature)
    return invalidInput("the container has no root signature, which is the part RTS0");
  RootSignature signature = RL_TRY(rl::dxil::parseRootSignature(*parts.rootSignature));
  RL_TRY(rl::dxil::mapRoot(signature));
  return signature;
}

Result<Bytes> RootSignature::record(const std::vector<Argument>& arguments) const {
  if (arguments.size() != parameters.size())
    return invalidInput("the root signature has ", parameters.size(), " parameters, but ", arguments.size(),
                        " arguments were given");
  rl::dxil::RootMap map = RL_TRY(rl::dxil::mapRoot(*this));
  Bytes data(map.size);
  for (size_t i = 0; i < arguments.size(); ++i) {
    Bytes bytes = RL_TRY(
        about("argument " + std::to_string(i) + " does not fit", encodeFor(parameters[i], arguments[i])));
    std::ranges::copy(bytes, data.begin() + map.arguments[i].offset);
  }
  return data;
}

std::string registerName(const Register& place) { return rl::dxil::nameOf(place); }

std::string rootParameterName(uint32_t index) { return "root:" + std::to_string(index); }

}  // namespace raylathe
