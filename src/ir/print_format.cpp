#include "ir/print_format.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <bit>

using namespace llvm;

namespace rl::ir {
namespace {

constexpr size_t kMaxDigits = 4;  // of a width or a precision

bool consumeNumber(StringRef& text) {
  size_t digits = text.take_while(isDigit).size();
  text = text.substr(digits);
  return digits <= kMaxDigits;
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

}  // namespace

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

std::string stringAt(std::string_view strings, uint64_t offset) {
  return StringRef(strings).substr(offset).split('\0').first.str();
}

std::string formatValues(std::string_view format, std::span<const uint64_t> values,
                         std::string_view strings) {
  std::string text;
  raw_string_ostream out(text);
  for (StringRef left = format; !left.empty();) {
    char next = left.front();
    left = left.drop_front();
    StringRef rest = left;
    std::optional<Conversion> conversion =
        next == '%' && !left.consume_front("%") ? consumeConversion(rest) : std::nullopt;
    if (!conversion || conversion->lanes > values.size()) {
      out << next;
      continue;
    }
    left = rest;
    interleave(
        values.first(conversion->lanes), out, [&](uint64_t slot) { print(out, *conversion, slot, strings); },
        ",");
    values = values.subspan(conversion->lanes);
  }
  return text;
}

}  // namespace rl::ir
