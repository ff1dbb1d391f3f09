// Direct3D's root signatures, which say where a DXIL shader finds what its registers hold.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "raylathe/argument.h"

namespace raylathe {

// The registers t, u, b and s.
enum class RegisterClass { ShaderResource, UnorderedAccess, ConstantBuffer, Sampler };

struct Register {
  RegisterClass kind = RegisterClass::ShaderResource;
  uint32_t number = 0;
  uint32_t space = 0;

  auto operator<=>(const Register&) const = default;
};

// A constant buffer whose 32-bit words are the argument itself.
struct RootConstants {
  Register place{RegisterClass::ConstantBuffer};
  uint32_t words = 1;

  bool operator==(const RootConstants&) const = default;
};

// A raw, structured or constant buffer, or a top level, whose address is the argument.
struct RootDescriptor {
  Register place;

  bool operator==(const RootDescriptor&) const = default;
};

// Successive registers, which successive elements of a heap serve.
struct DescriptorRange {
  static constexpr uint32_t kUnbounded = UINT32_MAX;
  static constexpr uint32_t kAppend = UINT32_MAX;

  Register first;
  uint32_t count = 1;
  uint32_t offset = kAppend;  // from the table's start; by default where the range before it ends

  bool operator==(const DescriptorRange&) const = default;
};

// Its argument is the index in a heap at which it starts.
struct RootTable {
  std::vector<DescriptorRange> ranges;

  bool operator==(const RootTable&) const = default;
};

using RootParameter = std::variant<RootConstants, RootDescriptor, RootTable>;

struct StaticSampler {
  Register place{RegisterClass::Sampler};
  Sampler sampler = {};

  bool operator==(const StaticSampler&) const = default;
};

struct RootSignature {
  std::vector<RootParameter> parameters = {};
  std::vector<StaticSampler> samplers = {};
  // Whether shaders may index ResourceDescriptorHeap and SamplerDescriptorHeap.
  bool indexesResourceHeap = false;
  bool indexesSamplerHeap = false;

  bool operator==(const RootSignature&) const = default;

  // Takes a container that holds one of version 1.0 or 1.1, as DXC and D3D12SerializeRootSignature write it.
  RAYLATHE_API static Result<RootSignature> read(std::string_view container);

  // The data of a shader record, if this is a local root signature. There is one argument for each parameter:
  // integers or bytes for constants, a Buffer or a TopLevel for a descriptor, and an index for a table. The
  // data keeps nothing alive.
  RAYLATHE_API Result<Bytes> record(const std::vector<Argument>& arguments) const;
};

// Arguments of these names are the heaps: lists of resources of any kinds, and of samplers.
constexpr const char* kResourceHeap = "ResourceDescriptorHeap";
constexpr const char* kSamplerHeap = "SamplerDescriptorHeap";

// "t3" in space 0, and otherwise like "t3:space1".
RAYLATHE_API std::string registerName(const Register& place);

// "root:2". Such an argument goes to a parameter of the global root signature, and so to all that it covers.
RAYLATHE_API std::string rootParameterName(uint32_t index);

}  // namespace raylathe
