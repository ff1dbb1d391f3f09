#include "library/values.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "raylathe/parameter.h"
#include "support/align.h"
#include "support/result.h"

namespace raylathe {
namespace {

using rl::invalidInput;

// A host's structure may end in padding up to this alignment, which a shader's does not count.
constexpr uint64_t kLargestAlignment = 16;

template <class Float, class Bits>
Result<uint64_t> encodeFloat(double number) {
  auto rounded = static_cast<Float>(number);
  if (std::isfinite(number) && !std::isfinite(double(rounded)))
    return invalidInput(number, " is out of the range of float", 8 * sizeof(Float));
  return std::bit_cast<Bits>(rounded);
}

Result<uint64_t> encodeInteger(double number, const DataType& type) {
  return invalidInput(describe(type), " takes an integer, but ", number,
                      " was given as a floating-point number");
}

Result<uint64_t> encodeInteger(std::integral auto number, const DataType& type) {
  uint64_t mask = UINT64_MAX >> (64 - 8 * type.size);
  bool isSigned = type.kind == DataType::Kind::Signed;
  uint64_t most = isSigned ? mask >> 1 : mask;
  if (std::cmp_greater(number, most) || std::cmp_less(number, isSigned ? -int64_t(most) - 1 : 0))
    return invalidInput(number, " is out of the range of ", describe(type));
  return uint64_t(number) & mask;
}

Result<Bytes> encodeNumbers(std::span<const Number> numbers, const DataType& type) {
  std::vector<DataMember> places = RL_TRY(numbersIn(type));
  if (numbers.size() != places.size())
    return invalidInput("it takes ", places.size(), places.size() == 1 ? " number" : " numbers", ", and not ",
                        numbers.size());
  Bytes bytes(type.size);
  for (size_t i = 0; i < places.size(); ++i) {
    uint64_t bits = RL_TRY(encode(numbers[i], places[i].type));
    std::memcpy(&bytes[places[i].offset], &bits, places[i].type.size);
  }
  return bytes;
}

}  // namespace

const Resource* soleResource(const Argument& argument) {
  const auto* resources = std::get_if<std::vector<Resource>>(&argument.content);
  return resources && resources->size() == 1 ? resources->data() : nullptr;
}

Result<uint64_t> encode(const Number& number, const DataType& type) {
  if (type.size == 0 || type.size > sizeof(uint64_t)) return invalidInput(describe(type), " is not a number");
  if (type.kind != DataType::Kind::Float)
    return std::visit([&](auto value) { return encodeInteger(value, type); }, number.value);
  double real = std::visit([](auto value) { return double(value); }, number.value);
  if (type.size == 2) return encodeFloat<_Float16, uint16_t>(real);
  return type.size == 4 ? encodeFloat<float, uint32_t>(real) : encodeFloat<double, uint64_t>(real);
}

Result<Bytes> encode(const Argument& argument, const DataType& type) {
  if (type.size > kMaxValueSize) return rl::unsupported("a value has at most ", kMaxValueSize, " bytes");
  if (const auto* numbers = std::get_if<std::vector<Number>>(&argument.content))
    return encodeNumbers(*numbers, type);
  const auto* bytes = std::get_if<Bytes>(&argument.content);
  if (!bytes) return invalidInput("it takes numbers or bytes");
  uint64_t most = type.kind == DataType::Kind::Struct ? rl::alignUp(type.size, kLargestAlignment) : type.size;
  if (bytes->size() < type.size || bytes->size() > most)
    return invalidInput("it takes ", type.size, " bytes, and not ", bytes->size());
  return Bytes(bytes->begin(), bytes->begin() + type.size);
}

Result<Bytes> encodeWords(const Argument& argument, uint32_t words) {
  using enum DataType::Kind;
  const auto* numbers = std::get_if<std::vector<Number>>(&argument.content);
  if (!numbers) return encode(argument, {.size = uint64_t{words} * sizeof(uint32_t)});
  DataType type{Struct, uint64_t{words} * sizeof(uint32_t)};
  for (uint32_t i = 0; i < words; ++i) {
    const auto& value = i < numbers->size() ? (*numbers)[i].value : 0;
    const auto* integer = std::get_if<int64_t>(&value);
    DataType::Kind kind = std::holds_alternative<double>(value) ? Float
                          : integer && *integer < 0             ? Signed
                                                                : Unsigned;
    type.members.push_back({.offset = i * sizeof(uint32_t), .type = {kind, sizeof(uint32_t)}});
  }
  return encodeNumbers(*numbers, type);
}

Result<uint32_t> heapIndexOf(const Argument& argument) {
  const auto* numbers = std::get_if<std::vector<Number>>(&argument.content);
  if (!numbers || numbers->size() != 1) return invalidInput("it takes an index into a heap");
  return RL_TRY(encode(numbers->front(), {DataType::Kind::Unsigned, sizeof(uint32_t)}));
}

}  // namespace raylathe
