#include "shaders/ascii_escapes.h"

#include <spirv/unified1/spirv.hpp11>

#include <cstring>

namespace rl::tool {
namespace {

// A byte is 0x80 + 32 * (first - kFirstMark) + (second - '0').
constexpr char kFirstMark = 0x1c;
constexpr unsigned kMarks = 4, kDigits = 32, kPastAscii = 0x80;

constexpr size_t kHeaderWords = 5;
constexpr size_t kWordsBeforeString = 2;

}  // namespace

std::string escapeToAscii(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    if (byte < kPastAscii)
      escaped += char(byte);
    else
      escaped += {char(kFirstMark + (byte - kPastAscii) / kDigits), char('0' + byte % kDigits)};
  }
  return escaped;
}

std::string unescape(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const unsigned mark = text[at] - kFirstMark, digit = at + 1 < text.size() ? text[at + 1] - '0' : kDigits;
    const bool isEscape = mark < kMarks && digit < kDigits;
    plain += isEscape ? char(kPastAscii + mark * kDigits + digit) : text[at];
    at += isEscape;
  }
  return plain;
}

std::vector<uint32_t> unescapeStrings(std::span<const uint32_t> spirv) {
  std::vector<uint32_t> words(spirv.begin(), spirv.begin() + kHeaderWords);
  for (size_t at = kHeaderWords; at < spirv.size(); at += spirv[at] >> spv::WordCountShift) {
    const auto instruction = spirv.subspan(at, spirv[at] >> spv::WordCountShift);
    if (spv::Op(instruction[0] & spv::OpCodeMask) != spv::Op::OpString) {
      words.insert(words.end(), instruction.begin(), instruction.end());
      continue;
    }
    const std::string text = unescape(reinterpret_cast<const char*>(&instruction[kWordsBeforeString]));
    const size_t start = words.size(), count = kWordsBeforeString + text.size() / sizeof(uint32_t) + 1;
    words.resize(start + count);
    words[start] = count << spv::WordCountShift | uint32_t(spv::Op::OpString);
    words[start + 1] = instruction[1];
    std::memcpy(&words[start + kWordsBeforeString], text.data(), text.size());
  }
  return words;
}

}  // namespace rl::tool
