#include "arguments/elements.h"

#include <algorithm>
#include <cstring>

namespace rl::tool {
namespace {

using raylathe::DataMember;
using raylathe::DataType;
using Kind = DataType::Kind;

DataType withoutGaps(DataType type) {
  if (type.kind == Kind::Array) {
    DataType& element = type.members[0].type = withoutGaps(type.members[0].type);
    type.stride = element.size;
    type.size = element.size * type.count;
  } else if (type.kind == Kind::Struct) {
    type.size = 0;
    for (size_t index = 0; DataMember& member : type.members) {
      member = {member.name.empty() ? "f" + std::to_string(index) : member.name, type.size,
                withoutGaps(member.type)};
      type.size += member.type.size;
      ++index;
    }
  }
  return type;
}

// Whether the array's last sides, perhaps none, make up that many bytes.
bool hasRowsOf(const Array& array, uint64_t size) {
  uint64_t row = array.type.size;
  for (auto side = array.shape.rbegin(); side != array.shape.rend() && row < size; ++side) row *= *side;
  return row == size;
}

bool namesAgree(const DataType& given, const DataType& declared) {
  if (given.kind != Kind::Struct || declared.kind != Kind::Struct) return true;
  return std::ranges::equal(
      given.members, declared.members, [](const DataMember& field, const DataMember& member) {
        return (member.name.empty() || field.name == member.name) && namesAgree(field.type, member.type);
      });
}

Error mismatch(const Array& array, const Elements& elements) {
  return invalidInput("it holds ", describe(array.type), " in the shape ", describe(array.shape),
                      ", which does not make elements of ", describe(elements.type));
}

Result<LoadedArray> decode(std::string file, bool isNpy, const Elements& elements) {
  if (!isNpy) {
    RL_TRY(checkSize(elements, file.size()));
    return LoadedArray{std::move(file)};
  }
  Array array = RL_TRY(decodeNpy(std::move(file)));
  std::string bytes = RL_TRY(Mapping::between(array, elements)).toBuffer(std::exchange(array.bytes, {}));
  return LoadedArray{std::move(bytes), std::move(array)};
}

}  // namespace

Elements elementsOf(const raylathe::Parameter& parameter) {
  const DataType* type = &parameter.type;
  bool isValue = parameter.kind == raylathe::Parameter::Kind::Value;
  if (!isValue && type->kind == Kind::Struct && type->members.size() == 1 && type->members[0].offset == 0)
    type = &type->members[0].type;
  Elements elements{*type, type->size, 1};
  // The columns of a row-major matrix interleave, so it stays whole.
  bool isRun = !isValue && type->kind == Kind::Array && type->members[0].type.size <= type->stride;
  if (isRun) elements = {type->members[0].type, type->stride, type->count};
  if (numbersIn(elements.type)) return elements;
  bool isOpenEnded = !isValue && !isRun;
  return isOpenEnded ? Elements() : Elements{{.size = elements.stride}, elements.stride, elements.count};
}

Status checkSize(const Elements& elements, uint64_t size) {
  if (elements.count && size != elements.count * elements.stride)
    return invalidInput("it gives ", size, " bytes, where ", elements.count * elements.stride,
                        " are declared");
  if (elements.stride && size % elements.stride != 0)
    return invalidInput("its ", size, " bytes do not divide into elements of ", elements.stride);
  return {};
}

Status checkFormat(const Path& path, const Elements& elements) {
  constexpr std::string_view kOthers[] = {".npz", ".csv", ".tsv", ".txt", ".json"};
  if (elements.stride == 1 || std::ranges::count(kOthers, extensionOf(path)) == 0) return {};
  return unsupported(
      path.string(),
      ": a buffer's file is .npy, as numpy.save writes it, or raw bytes under a name such as .bin");
}

Array arrayFor(const Elements& elements, Shape shape) {
  if (elements.type.kind == Kind::Opaque) {
    if (elements.stride) shape.push_back(elements.stride);
    return {{Kind::Unsigned, 1}, std::move(shape)};
  }
  DataType packed = withoutGaps(elements.type);
  const DataType* type = &packed;
  for (; type->kind == Kind::Array; type = &type->members[0].type) shape.push_back(type->count);
  return {*type, std::move(shape)};
}

void Mapping::add(Run run) {
  if (!runs_.empty() && runs_.back().inArray + runs_.back().size == run.inArray &&
      runs_.back().inBuffer + runs_.back().size == run.inBuffer)
    runs_.back().size += run.size;
  else
    runs_.push_back(run);
}

Status Mapping::pairNumbers(const Array& array, const Elements& elements) {
  std::vector<DataMember> fields = RL_TRY(numbersIn(array.type)), places = RL_TRY(numbersIn(elements.type));
  if (fields.empty() || places.empty() || places.size() % fields.size() != 0 ||
      !namesAgree(array.type, elements.type))
    return mismatch(array, elements);
  uint64_t records = places.size() / fields.size(), rowSize = records * array.type.size;
  bool isFlat = array.shape.size() == 1 && rowSize == elements.stride && array.shape[0] % records == 0;
  bool holdsPadding = !isFlat && !hasRowsOf(array, rowSize);  // such as four floats for each float3
  if (holdsPadding && (array.type.kind == Kind::Struct || !hasRowsOf(array, elements.stride)))
    return mismatch(array, elements);
  if (!holdsPadding) arrayStride_ = rowSize;
  for (size_t i = 0; i < places.size(); ++i) {
    const DataMember &field = fields[i % fields.size()], &place = places[i];
    if (field.type.kind != place.type.kind || field.type.size != place.type.size ||
        place.offset + place.type.size > elements.stride)
      return mismatch(array, elements);
    add({holdsPadding ? place.offset : i / fields.size() * array.type.size + field.offset, place.offset,
         place.type.size});
  }
  return {};
}

Result<Mapping> Mapping::between(const Array& array, const Elements& elements) {
  if (array.type.size == 0) return mismatch(array, elements);
  Mapping mapping;
  mapping.arrayStride_ = mapping.bufferStride_ = std::max<uint64_t>(elements.stride, 1);
  if (elements.type.kind != Kind::Opaque)
    RL_TRY(mapping.pairNumbers(array, elements));
  else if (elements.stride && !hasRowsOf(array, elements.stride))
    return mismatch(array, elements);
  mapping.count_ = RL_TRY(sizeOf(array.shape, array.type.size)) / mapping.arrayStride_;
  RL_TRY(checkSize(elements, RL_TRY(sizeOf({mapping.count_}, mapping.bufferStride_))));
  return mapping;
}

bool Mapping::changesNothing() const {
  return arrayStride_ == bufferStride_ &&
         std::ranges::all_of(runs_, [](const Run& run) { return run.inArray == run.inBuffer; });
}

std::string Mapping::toBuffer(std::string arrayBytes) const {
  if (changesNothing()) return arrayBytes;
  std::string bytes(count_ * bufferStride_, 0);
  for (uint64_t i = 0; i < count_; ++i)
    for (auto [inArray, inBuffer, size] : runs_)
      std::memcpy(&bytes[i * bufferStride_ + inBuffer], &arrayBytes[i * arrayStride_ + inArray], size);
  return bytes;
}

std::string Mapping::toArray(std::string bufferBytes) const {
  Mapping inverse = *this;
  std::swap(inverse.arrayStride_, inverse.bufferStride_);
  for (Run& run : inverse.runs_) std::swap(run.inArray, run.inBuffer);
  return inverse.toBuffer(std::move(bufferBytes));
}

Result<LoadedArray> loadArray(const Path& path, const Elements& elements) {
  RL_TRY(checkFormat(path, elements));
  std::string file = RL_TRY(readFile(path, kMaxArraySize));
  bool isNpy = extensionOf(path) == ".npy" || file.starts_with(kNpyMagic);
  return aboutFile(path, decode(std::move(file), isNpy, elements));
}

}  // namespace rl::tool
