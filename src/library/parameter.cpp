#include "raylathe/parameter.h"

#include <algorithm>

#include "support/result.h"

namespace raylathe {
namespace {

constexpr size_t kMaxNumbers = 1 << 20;
constexpr size_t kMaxMembersShown = 32;

// `steps` counts empty parts too, of which a type may have any number.
Status addNumbers(const DataType& type, uint64_t offset, std::vector<DataMember>& numbers, size_t& steps) {
  if (++steps > 4 * kMaxNumbers || numbers.size() == kMaxNumbers)
    return rl::unsupported("a single value has more than ", kMaxNumbers, " numbers");
  if (type.kind == DataType::Kind::Opaque || (type.kind == DataType::Kind::Array && type.count == 0))
    return rl::invalidInput("the layout of ", describe(type), " is not known");
  if (type.kind == DataType::Kind::Array) {
    for (uint64_t i = 0; i < type.count; ++i)
      RL_TRY(addNumbers(type.members.at(0).type, offset + i * type.stride, numbers, steps));
  } else if (type.kind == DataType::Kind::Struct) {
    for (const DataMember& member : type.members)
      RL_TRY(addNumbers(member.type, offset + member.offset, numbers, steps));
  } else {
    numbers.push_back({.offset = offset, .type = type});
  }
  return {};
}

std::string describeStruct(const DataType& type) {
  std::string text;
  for (size_t i = 0; i < std::min(type.members.size(), kMaxMembersShown); ++i) {
    const DataMember& member = type.members[i];
    text.append(i ? ", " : "")
        .append(describe(member.type))
        .append(member.name.empty() ? "" : " ")
        .append(member.name);
  }
  return "{" + text + (type.members.size() > kMaxMembersShown ? ", ...}" : "}");
}

std::string describeArray(const DataType& type) {
  std::string counts;
  const DataType* element = &type;
  for (; element->kind == DataType::Kind::Array; element = &element->members.at(0).type)
    counts.append("[").append(element->count ? std::to_string(element->count) : "").append("]");
  return describe(*element) + counts;
}

}  // namespace

bool Parameter::isNamed(std::string_view name) const { return std::ranges::find(names, name) != names.end(); }

std::string bindingName(uint32_t set, uint32_t binding) {
  return std::to_string(set) + ":" + std::to_string(binding);
}

std::string describe(std::span<const Parameter> parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) text.append("\n  ").append(parameter.description);
  return parameters.empty() ? " none" : text;
}

std::string describe(const DataType& type) {
  std::string bits = std::to_string(8 * type.size);
  switch (type.kind) {
    case DataType::Kind::Signed:
      return "int" + bits;
    case DataType::Kind::Unsigned:
      return "uint" + bits;
    case DataType::Kind::Float:
      return "float" + bits;
    case DataType::Kind::Array:
      return describeArray(type);
    case DataType::Kind::Struct:
      return describeStruct(type);
    case DataType::Kind::Opaque:
      break;
  }
  return type.size ? "<" + std::to_string(type.size) + " bytes>" : "void";
}

Result<std::vector<DataMember>> numbersIn(const DataType& type) {
  std::vector<DataMember> numbers;
  size_t steps = 0;
  RL_TRY(addNumbers(type, 0, numbers, steps));
  return numbers;
}

}  // namespace raylathe
