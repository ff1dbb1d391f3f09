#include "command_line/sizes.h"

#include <algorithm>
#include <charconv>

#include "raylathe/image.h"

namespace rl::tool {
namespace {

// Numbers above 0, joined by x or by commas. Empty if the text is anything else.
template <class T>
std::vector<T> sidesIn(std::string_view text) {
  std::vector<T> sides;
  for (const char* next = text.begin();;) {
    auto [end, error] = std::from_chars(next, text.end(), sides.emplace_back());
    if (error != std::errc() || sides.back() == 0) return {};
    if (end == text.end()) return sides;
    if (std::string_view("xX,").find(*end) == std::string_view::npos) return {};
    next = end + 1;
  }
}

}  // namespace

Result<Size> parseSize(const std::string& text) {
  const Sides sides = sidesIn<uint32_t>(text);
  if (sides.size() != 2 || std::ranges::max(sides) > raylathe::kMaxImageSide)
    return invalidInput("'", text, "' is not WIDTHxHEIGHT with each from 1 to ", raylathe::kMaxImageSide);
  return Size{sides[0], sides[1]};
}

Result<Sides> parseGrid(const std::string& text) {
  Sides sides = sidesIn<uint32_t>(text);
  if (sides.empty() || sides.size() > 3)
    return invalidInput("'", text, "' is not X, XxY or XxYxZ with each above 0");
  return sides;
}

Result<Region> parseRegion(const std::string& text) {
  Region region;
  const char *next = text.data(), *const end = next + text.size();
  // The text's terminating zero follows the last number.
  auto take = [&](uint32_t& number, uint32_t least, char follower) {
    const auto [after, error] = std::from_chars(next, end, number);
    next = after + 1;
    return error == std::errc() && least <= number && number <= raylathe::kMaxImageSide && *after == follower;
  };
  if (take(region.size.width, 1, 'x') && take(region.size.height, 1, '+') && take(region.left, 0, '+') &&
      take(region.top, 0, '\0'))
    return region;
  return invalidInput("'", text, "' is not WIDTHxHEIGHT+LEFT+TOP within ", raylathe::kMaxImageSide,
                      " pixels");
}

std::vector<uint64_t> shapeIn(std::string_view text) { return sidesIn<uint64_t>(text); }

}  // namespace rl::tool
