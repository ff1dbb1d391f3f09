#include "files/npy.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>

#include "files/python_literal.h"
#include "raylathe/parameter.h"
#include "support/align.h"

namespace rl::tool {
namespace {

using raylathe::DataMember;
using raylathe::DataType;
using Kind = DataType::Kind;

constexpr size_t kMaxHeaderSize = 1 << 20;
constexpr size_t kHeaderAlignment = 64;
constexpr size_t kMaxDimensions = 64;

// --- Reading.

Result<uint64_t> countIn(std::string_view word) {
  if (word.ends_with('L')) word.remove_suffix(1);  // Python 2's long integers
  uint64_t count = 0;
  auto [end, error] = std::from_chars(word.begin(), word.end(), count);
  if (error != std::errc() || end != word.end())
    return invalidInput("'", word, "' in its header is not a size");
  return count;
}

Result<Shape> shapeIn(const Literal& literal) {
  if (literal.kind != Literal::Kind::List || literal.items.size() > kMaxDimensions)
    return invalidInput("a shape in its header is not a tuple of at most ", kMaxDimensions, " sizes");
  Shape shape;
  for (const Literal& side : literal.items) shape.push_back(RL_TRY(countIn(side.text)));
  return shape;
}

// A list in braces would copy the element, again at every level of nesting.
DataType arrayOf(DataType element, uint64_t count) {
  DataType array{Kind::Array, element.size * count, uint32_t(count), uint32_t(element.size)};
  array.members.push_back({.type = std::move(element)});
  return array;
}

class TypeReader {
 public:
  Result<DataType> read(const Literal& description) {
    if (description.kind != Literal::Kind::List) return readNumber(description.text);
    DataType record{Kind::Struct};
    for (const Literal& field : description.items) RL_TRY(addField(record, field.items));
    return record;
  }

  bool isBigEndian() const { return order_ == '>'; }

 private:
  Result<DataType> readNumber(const std::string& code) {
    Result<uint64_t> size = countIn(std::string_view(code).substr(std::min<size_t>(2, code.size())));
    char letter = size ? code[1] : 0;
    Kind kind = letter == 'f' ? Kind::Float : letter == 'i' ? Kind::Signed : Kind::Unsigned;
    bool isNumber = letter == 'f' || letter == 'i' || letter == 'u' || letter == 'b';
    if (!isNumber || *size > 8 || !std::has_single_bit(*size))
      return unsupported("its dtype '", code, "' is not an integer, a float or a boolean of up to 64 bits");
    if (*size > 1 && std::exchange(order_, code[0]).value_or(code[0]) != code[0])
      return unsupported("its fields mix big-endian and little-endian numbers");
    return DataType{kind, *size};
  }

  // A field is a name, a type and perhaps a shape. Padding is nameless and void.
  Status addField(DataType& record, const std::vector<Literal>& field) {
    if (field.size() != 2 && field.size() != 3)
      return invalidInput("a field in its header is not a name and a type");
    const std::string& name =
        field[0].items.empty() ? field[0].text : field[0].items.back().text;  // after a title
    bool isPadding = name.empty() && field[1].text.starts_with("|V");
    DataType type =
        isPadding ? DataType{.size = RL_TRY(countIn(field[1].text.substr(2)))} : RL_TRY(read(field[1]));
    Shape shape = field.size() == 3 ? RL_TRY(shapeIn(field[2])) : Shape();
    if (RL_TRY(sizeOf(shape, type.size)) + record.size > UINT32_MAX)
      return unsupported("its records have 4 GiB or more");
    std::ranges::reverse(shape);
    for (uint64_t side : shape) type = arrayOf(std::move(type), side);
    uint64_t offset = std::exchange(record.size, record.size + type.size);
    if (!isPadding) record.members.push_back({name, offset, std::move(type)});
    return {};
  }

  std::optional<char> order_;
};

Result<const Literal*> entryOf(const Literal& dictionary, std::string_view key) {
  for (size_t i = 0; i + 1 < dictionary.items.size(); i += 2)
    if (dictionary.items[i].text == key) return &dictionary.items[i + 1];
  return invalidInput("its header has no '", key, "'");
}

// Leaves the array's bytes.
Result<Literal> takeHeader(std::string& file) {
  constexpr size_t kLengthOffset = kNpyMagic.size() + 2;
  if (!file.starts_with(kNpyMagic) || file.size() < kLengthOffset + sizeof(uint32_t))
    return invalidInput("it is not a .npy file",
                        file.starts_with("PK") ? ", but an archive such as .npz" : "");
  unsigned version = uint8_t(file[kNpyMagic.size()]);
  if (version < 1 || version > 3)
    return unsupported("it has version ", version, " of the .npy format, and 1 to 3 are known");
  uint32_t length = 0;
  size_t lengthSize = version == 1 ? 2 : 4, start = kLengthOffset + lengthSize;
  std::memcpy(&length, &file[kLengthOffset], lengthSize);
  if (length > std::min(kMaxHeaderSize, file.size() - start))
    return invalidInput("its header is cut short or too long");
  Result<Literal> header = parsePythonLiteral(std::string_view(file).substr(start, length));
  if (!header) return invalidInput("its header is malformed: ", header.error().message);
  file.erase(0, start + length);
  return header;
}

Status swapBytes(Array& array) {
  std::vector<DataMember> numbers = RL_TRY(numbersIn(array.type));
  for (size_t record = 0; record < array.bytes.size(); record += array.type.size) {
    for (const DataMember& number : numbers) {
      char* first = &array.bytes[record + number.offset];
      std::reverse(first, first + number.type.size);
    }
  }
  return {};
}

// In Fortran's order the first index runs fastest.
std::string inCOrder(const Array& array) {
  size_t size = array.type.size;
  Shape strides(array.shape.size(), size), index(array.shape.size());
  for (size_t axis = 1; axis < strides.size(); ++axis)
    strides[axis] = strides[axis - 1] * array.shape[axis - 1];
  std::string bytes(array.bytes.size(), 0);
  for (size_t target = 0, source = 0; target < bytes.size(); target += size) {
    std::memcpy(&bytes[target], &array.bytes[source], size);
    for (size_t axis = index.size(); axis-- > 0;) {
      source += strides[axis];
      if (++index[axis] < array.shape[axis]) break;
      source -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return bytes;
}

// --- Writing.

std::string quoted(const std::string& name) {
  std::string text = "'";
  for (char letter : name) text.append(letter == '\'' || letter == '\\' ? "\\" : "").push_back(letter);
  return text + "'";
}

std::string dtypeOf(const DataType& type);

std::string fieldOf(const DataMember& member) {
  Shape shape;
  const DataType* element = &member.type;
  for (; element->kind == Kind::Array; element = &element->members[0].type) shape.push_back(element->count);
  return "(" + quoted(member.name) + ", " + dtypeOf(*element) +
         (shape.empty() ? "" : ", " + describe(shape)) + "), ";
}

std::string dtypeOf(const DataType& type) {
  if (type.kind != Kind::Struct) {
    const char* letter = type.kind == Kind::Float ? "f" : type.kind == Kind::Signed ? "i" : "u";
    return std::string(type.size == 1 ? "'|" : "'<") + letter + std::to_string(type.size) + "'";
  }
  std::string fields;
  uint64_t end = 0;
  auto padTo = [&](uint64_t offset) {
    if (offset > end) fields.append("('', '|V").append(std::to_string(offset - end)).append("'), ");
  };
  for (const DataMember& member : type.members) {
    padTo(member.offset);
    fields += fieldOf(member);
    end = member.offset + member.type.size;
  }
  padTo(type.size);
  return "[" + fields + "]";
}

}  // namespace

Result<uint64_t> sizeOf(const Shape& shape, uint64_t factor) {
  for (uint64_t side : shape)
    if (__builtin_mul_overflow(factor, side, &factor)) factor = UINT64_MAX;
  if (factor > kMaxArraySize) return unsupported("an array of shape ", describe(shape), " is too large");
  return factor;
}

std::string describe(const Shape& shape) {
  std::string text;
  for (uint64_t side : shape) text.append(text.empty() ? "" : ", ").append(std::to_string(side));
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

Result<Array> decodeNpy(std::string file) {
  Literal header = RL_TRY(takeHeader(file));
  TypeReader types;
  Array array{RL_TRY(types.read(*RL_TRY(entryOf(header, "descr")))),
              RL_TRY(shapeIn(*RL_TRY(entryOf(header, "shape"))))};
  array.bytes = std::move(file);
  if (uint64_t size = RL_TRY(sizeOf(array.shape, array.type.size)); size != array.bytes.size())
    return invalidInput("its header promises ", size, " bytes of data, but it has ", array.bytes.size());
  if (types.isBigEndian()) RL_TRY(swapBytes(array));
  if (RL_TRY(entryOf(header, "fortran_order"))->text == "True") array.bytes = inCOrder(array);
  return array;
}

std::string npyHeader(const Array& array) {
  std::string text = "{'descr': " + dtypeOf(array.type) +
                     ", 'fortran_order': False, 'shape': " + describe(array.shape) + ", }";
  bool isAscii = std::ranges::all_of(text, [](char letter) { return uint8_t(letter) < 0x80; });
  char version = !isAscii ? 3 : text.size() > UINT16_MAX - kHeaderAlignment ? 2 : 1;
  size_t lengthSize = version == 1 ? 2 : 4, start = kNpyMagic.size() + 2 + lengthSize;
  uint32_t length = alignUp(start + text.size() + 1, kHeaderAlignment) - start;
  text.resize(length - 1, ' ');
  std::string header = std::string(kNpyMagic) + version + '\0';
  return header.append(reinterpret_cast<const char*>(&length), lengthSize) + text + '\n';
}

}  // namespace rl::tool
