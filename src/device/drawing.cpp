#include "device/drawing.h"

#include "shaderlib/formats.h"

namespace rl::draw {

bool isColorAttachmentFormat(uint32_t format) {
  const auto& [number, layout, content] = shaderlib::formatOf(format);
  return number != 0 && content == shaderlib::Content::Color &&
         layout.compression == abi::Compression::None && layout.encoding != abi::Encoding::SharedExponent &&
         layout.size != 12;
}

bool isVertexFormat(uint32_t format) {
  const auto& [number, layout, content] = shaderlib::formatOf(format);
  return number != 0 && content == shaderlib::Content::Color &&
         layout.compression == abi::Compression::None && layout.encoding != abi::Encoding::SharedExponent &&
         layout.encoding != abi::Encoding::Srgb;
}

}  // namespace rl::draw
