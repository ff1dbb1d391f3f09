#include "files/png.h"

#include <stb/stb_image_write.h>

namespace rl::tool {

Result<std::string> encodePng(uint32_t width, uint32_t height, std::span<const uint8_t> pixels) {
  constexpr int kChannels = 3;
  std::string file;
  auto append = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), size);
  };
  if (!stbi_write_png_to_func(append, &file, width, height, kChannels, pixels.data(), 0))
    return makeError(ErrorKind::OutOfMemory, "out of memory while encoding the picture");
  return file;
}

}  // namespace rl::tool
