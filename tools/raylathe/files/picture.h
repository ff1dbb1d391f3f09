// Pictures in files: PNG, OpenEXR and NumPy's arrays, and for reading also what else stb_image knows.
#pragma once

#include <span>

#include "commands.h"
#include "files/files.h"
#include "files/npy.h"

namespace rl::tool {

struct Picture {
  static constexpr size_t kChannels = 3;

  Size size;
  bool holdsLight = false;    // linear, and not values from 0 to 1 for a screen
  std::vector<float> values;  // red, green and blue, from the top row down
};

// Refuses a name whose extension gives no format to write.
Status checkPictureName(const Path& path);

// In a PNG, light is tone-mapped and encoded as sRGB. All else goes unchanged.
Result<FileContent> encodePicture(const Path& path, const Picture& picture, ToneMap toneMap);

// What a PNG of the picture would hold.
std::vector<uint8_t> screenValuesOf(const Picture& picture, ToneMap toneMap);

// Refuses a picture that no image could hold.
Status checkSides(int64_t width, int64_t height);

// A file's texels, in the shape of layers, rows, columns and one to four channels.
Result<Array> readTexels(const Path& path);

// The same shape, with four channels of a byte each, from a format that stb_image knows.
Result<Array> decodeAsRgbaBytes(std::string_view file);

// The first `channels` of red, green, blue and alpha. Unsigned numbers of one or two bytes are normalised.
// Missing colours repeat a single channel or are 0, and alpha is 1.
std::vector<float> colorsOf(const Array& texels, size_t channels);

}  // namespace rl::tool
