#include "frontend/dxil/root_parser.h"

#include <llvm/BinaryFormat/DXContainer.h>

#include "frontend/dxil/bytes.h"

namespace rl::dxil {
namespace {

namespace dxbc = llvm::dxbc;
namespace v1 = dxbc::RTS0::v1;
namespace v2 = dxbc::RTS0::v2;
using raylathe::RegisterClass;
using raylathe::RootParameter;
using raylathe::Sampler;
using Type = dxbc::RootParameterType;
using Version = dxbc::RootSignatureVersion;

// Direct3D lets a record hold 1,016 parameters.
constexpr uint32_t kMaxParameters = 1024;
constexpr uint32_t kMaxRanges = 1024;

enum FilterBit : uint32_t {
  kMipmapLinear = 1,
  kMagnifyLinear = 4,
  kMinifyLinear = 0x10,
  kAnisotropic = 0x40,
  kCompares = 0x80,
  kReduces = 0x100,
};

struct TableHeader {
  uint32_t count, offset;
};

Error invalid(const char* what, uint32_t value) {
  return invalidInput("the root signature has ", what, " ", value, ", which does not exist");
}

Result<bool> isVisible(uint32_t visibility) {
  if (!dxbc::isValidShaderVisibility(visibility)) return invalid("the shader visibility", visibility);
  return visibility == uint32_t(dxbc::ShaderVisibility::All);
}

template <class Range>
Result<RootParameter> parseTable(const CheckedBytes& bytes, uint32_t offset) {
  auto header = RL_TRY(bytes.read<TableHeader>(offset, "a descriptor table"));
  if (header.count > kMaxRanges) return unsupported("a descriptor table has at most ", kMaxRanges, " ranges");
  raylathe::RootTable table;
  for (const Range& range : RL_TRY(bytes.readAll<Range>(header.offset, header.count, "a table's ranges"))) {
    if (range.RangeType > uint32_t(RegisterClass::Sampler)) return invalid("the range type", range.RangeType);
    table.ranges.push_back({{RegisterClass(range.RangeType), range.BaseShaderRegister, range.RegisterSpace},
                            range.NumDescriptors,
                            range.OffsetInDescriptorsFromTableStart});
  }
  return table;
}

Result<RootParameter> parseDescriptor(const CheckedBytes& bytes, uint32_t offset, RegisterClass kind) {
  auto descriptor = RL_TRY(bytes.read<v1::RootDescriptor>(offset, "a root descriptor"));
  return raylathe::RootDescriptor{{kind, descriptor.ShaderRegister, descriptor.RegisterSpace}};
}

Result<RootParameter> parseParameter(const CheckedBytes& bytes, Version version,
                                     const v1::RootParameterHeader& header) {
  uint32_t offset = header.ParameterOffset;
  if (!dxbc::isValidParameterType(header.ParameterType))
    return invalid("the parameter type", header.ParameterType);
  if (!RL_TRY(isVisible(header.ShaderVisibility))) return raylathe::RootTable();
  switch (Type(header.ParameterType)) {
    case Type::DescriptorTable:
      return version == Version::V1_0 ? parseTable<v1::DescriptorRange>(bytes, offset)
                                      : parseTable<v2::DescriptorRange>(bytes, offset);
    case Type::CBV:
      return parseDescriptor(bytes, offset, RegisterClass::ConstantBuffer);
    case Type::SRV:
      return parseDescriptor(bytes, offset, RegisterClass::ShaderResource);
    case Type::UAV:
      return parseDescriptor(bytes, offset, RegisterClass::UnorderedAccess);
    case Type::Constants32Bit:
      break;
  }
  auto constants = RL_TRY(bytes.read<v1::RootConstants>(offset, "root constants"));
  return raylathe::RootConstants{
      {RegisterClass::ConstantBuffer, constants.ShaderRegister, constants.RegisterSpace},
      constants.Num32BitValues};
}

// Direct3D counts address modes and comparisons from 1, in Vulkan's order.
Result<Sampler> parseSampler(const v1::StaticSampler& given) {
  constexpr Sampler::Border kBorders[] = {Sampler::Border::Transparent, Sampler::Border::Black,
                                          Sampler::Border::White, Sampler::Border::IntBlack,
                                          Sampler::Border::IntWhite};
  if (!dxbc::isValidSamplerFilter(given.Filter)) return invalid("the filter", given.Filter);
  if (given.Filter & kReduces)
    return unsupported("static samplers with minimum or maximum filters are not supported");
  if (given.BorderColor >= std::size(kBorders)) return invalid("the border colour", given.BorderColor);
  auto filter = [&](FilterBit bit) {
    return given.Filter & bit ? Sampler::Filter::Linear : Sampler::Filter::Nearest;
  };
  Sampler sampler{
      .magnify = filter(kMagnifyLinear),
      .minify = filter(kMinifyLinear),
      .mipmap = filter(kMipmapLinear),
      .border = kBorders[given.BorderColor],
      .lodBias = given.MipLODBias,
      .minLod = given.MinLOD,
      .maxLod = given.MaxLOD,
      .maxAnisotropy = given.Filter & kAnisotropic ? float(std::max(given.MaxAnisotropy, 1u)) : 1};
  for (size_t axis = 0; uint32_t mode : {given.AddressU, given.AddressV, given.AddressW}) {
    if (!dxbc::isValidAddress(mode)) return invalid("the address mode", mode);
    sampler.wrap[axis++] = Sampler::Wrap(mode - 1);
  }
  if (given.Filter & kCompares) {
    if (!dxbc::isValidComparisonFunc(given.ComparisonFunc))
      return invalid("the comparison", given.ComparisonFunc);
    sampler.comparison = Sampler::Comparison(given.ComparisonFunc - 1);
  }
  return sampler;
}

}  // namespace

Result<raylathe::RootSignature> parseRootSignature(std::string_view part) {
  CheckedBytes bytes(part, "the root signature");
  auto header = RL_TRY(bytes.read<v1::RootSignatureHeader>(0, "its header"));
  if (header.Version != uint32_t(Version::V1_0) && header.Version != uint32_t(Version::V1_1))
    return unsupported("the root signature has version 1.", int64_t{header.Version} - 1,
                       ", and only 1.0 and 1.1 are supported");
  if (header.NumParameters > kMaxParameters)
    return unsupported("a root signature has at most ", kMaxParameters, " parameters");

  auto has = [&](dxbc::RootFlags flag) { return (header.Flags & uint32_t(flag)) != 0; };
  raylathe::RootSignature signature{.indexesResourceHeap = has(dxbc::RootFlags::CBVSRVUAVHeapDirectlyIndexed),
                                    .indexesSamplerHeap = has(dxbc::RootFlags::SamplerHeapDirectlyIndexed)};
  for (const auto& parameter : RL_TRY(bytes.readAll<v1::RootParameterHeader>(
           header.ParametersOffset, header.NumParameters, "its parameters")))
    signature.parameters.push_back(RL_TRY(parseParameter(bytes, Version(header.Version), parameter)));
  for (const auto& sampler : RL_TRY(bytes.readAll<v1::StaticSampler>(
           header.StaticSamplerOffset, header.NumStaticSamplers, "its static samplers")))
    if (RL_TRY(isVisible(sampler.ShaderVisibility)))
      signature.samplers.push_back({{RegisterClass::Sampler, sampler.ShaderRegister, sampler.RegisterSpace},
                                    RL_TRY(parseSampler(sampler))});
  return signature;
}

}  // namespace rl::dxil
