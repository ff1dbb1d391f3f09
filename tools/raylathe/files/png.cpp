#include "files/png.h"

#include <spng.h>
#include <zlib.h>

#include <memory>

namespace rl::tool {

Result<std::string> encodePng(uint32_t width, uint32_t height, std::span<const uint8_t> pixels) {
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{.width = width, .height = height, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
  spng_set_ihdr(encoder.get(), &header);
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  // Rendered pictures repeat little but runs, and looking for more takes several times as long.
  spng_set_option(encoder.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE);
  spng_set_option(encoder.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_SUB);
  int error =
      spng_encode_image(encoder.get(), pixels.data(), pixels.size(), SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  const std::unique_ptr<void, void (*)(void*)> file(
      error ? nullptr : spng_get_png_buffer(encoder.get(), &size, &error), std::free);
  if (error) return makeError(ErrorKind::OutOfMemory, "cannot encode the picture: ", spng_strerror(error));
  return std::string(static_cast<const char*>(file.get()), size);
}

}  // namespace rl::tool
