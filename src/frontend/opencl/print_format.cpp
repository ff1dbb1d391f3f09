// The host's half of printf.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <bit>

#include "frontend/opencl/launch.h"
#include "frontend/opencl/printing.h"

using namespace llvm;

namespace rl::opencl {
namespace {

constexpr size_t kMaxDigits = 4;  // of a width or a precision

struct Conversion {
  std::string style;  // the percent sign, flags, width and precision
  unsigned lanes = 1;
  unsigned bits = 32;
  char letter = 0;
};

bool consumeNumber(StringRef& text) {
  size_t digits = text.take_while(isDigit).size();
  text = text.substr(digits);
  return digits <= kMaxDigits;
}

// Takes what follows a percent sign from `format`, unless that is no conversion.
std::optional<Conversion> consumeConversion(StringRef& format) {
  StringRef rest = format.ltrim("-+ #0");
  if (!consumeNumber(rest) || (rest.consume_front(".") && !consumeNumber(rest))) return std::nullopt;
  Conversion conversion{.style = "%" + format.drop_back(rest.size()).str()};
  if (rest.consume_front("v") && (rest.consumeInteger(10, conversion.lanes) || conversion.lanes > 16))
    return std::nullopt;
  constexpr std::pair<const char*, unsigned> kLengths[] = {{"hh", 8},  {"hl", 32}, {"h", 16},
                                                           {"ll", 64}, {"l", 64},  {"z", 64}};
  for (auto [modifier, bits] : kLengths)
    if (rest.consume_front(modifier)) conversion.bits = bits;
  if (rest.find_first_of("diouxXfFeEgGaAcsp") != 0) return std::nullopt;
  conversion.letter = rest.front();
  format = rest.drop_front();
  return conversion;
}

std::string stringAt(StringRef strings, uint64_t offset) {
  return strings.substr(offset).split('\0').first.str();
}

void print(raw_ostream& out, const Conversion& conversion, uint64_t slot, StringRef strings) {
  auto put = [&](const std::string& type, auto value) {
    out << format((conversion.style + type).c_str(), value);
  };
  std::string letter(1, conversion.letter);
  if (letter == "s") return put(letter, stringAt(strings, slot).c_str());
  if (letter == "c") return put(letter, int(uint8_t(slot)));
  if (letter == "p") return put(letter, reinterpret_cast<void*>(slot));
  if (StringRef("di").contains(letter))
    return put("j" + letter, intmax_t(SignExtend64(slot, conversion.bits)));
  if (StringRef("ouxX").contains(letter))
    return put("j" + letter, uintmax_t(slot & maxUIntN(conversion.bits)));
  put(letter, std::bit_cast<double>(slot));
}

struct Record {
  PrintHeader header;
  ArrayRef<uint64_t> values;
};

// A conversion that is not valid, or that has no argument, is printed as it stands.
void print(raw_ostream& out, Record record, StringRef strings) {
  std::string text = stringAt(strings, record.header.format);
  for (StringRef format = text; !format.empty();) {
    char next = format.front();
    format = format.drop_front();
    StringRef rest = format;
    std::optional<Conversion> conversion =
        next == '%' && !format.consume_front("%") ? consumeConversion(rest) : std::nullopt;
    if (!conversion || conversion->lanes > record.values.size()) {
      out << next;
      continue;
    }
    format = rest;
    interleave(
        record.values.take_front(conversion->lanes), out,
        [&](uint64_t slot) { print(out, *conversion, slot, strings); }, ",");
    record.values = record.values.drop_front(conversion->lanes);
  }
}

}  // namespace

std::string formatRecords(std::span<const uint64_t> slots, std::string_view strings) {
  std::vector<Record> records;
  for (size_t start = 0; start < kPrintCapacity && start + kPrintHeaderSlots <= slots.size();) {
    PrintHeader header{slots[start], slots[start + 1], slots[start + 2]};
    start += kPrintHeaderSlots;
    if (header.values > slots.size() - start) break;
    records.push_back({header, {slots.data() + start, header.values}});
    start += header.values;
  }
  std::ranges::sort(records, {}, [](const Record& record) {
    return std::pair(record.header.workItem, record.values.data());
  });
  std::string text;
  raw_string_ostream out(text);
  for (const Record& record : records) print(out, record, strings);
  return text;
}

}  // namespace rl::opencl
