#include "arguments/data_image.h"

#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <sstream>

namespace rl::tool {
namespace {

using raylathe::Format;
using raylathe::Image;
using Kind = raylathe::DataType::Kind;

// The formats whose texels are plain numbers, by their count of channels less one.
struct PlainFormats {
  Kind kind;
  uint64_t size;
  std::array<VkFormat, 4> formats;
};

#define RL_FORMATS(kind, bits, type)                                                        \
  {                                                                                         \
    Kind::kind, (bits) / 8, {                                                               \
      VK_FORMAT_R##bits##_##type, VK_FORMAT_R##bits##G##bits##_##type, VK_FORMAT_UNDEFINED, \
          VK_FORMAT_R##bits##G##bits##B##bits##A##bits##_##type                             \
    }                                                                                       \
  }

// Where a shader declares no format, the first that fits serves.
constexpr PlainFormats kPlain[] = {
    RL_FORMATS(Unsigned, 8, UNORM), RL_FORMATS(Unsigned, 8, UINT),   RL_FORMATS(Signed, 8, SINT),
    RL_FORMATS(Signed, 8, SNORM),   RL_FORMATS(Unsigned, 16, UNORM), RL_FORMATS(Unsigned, 16, UINT),
    RL_FORMATS(Signed, 16, SINT),   RL_FORMATS(Signed, 16, SNORM),   RL_FORMATS(Float, 16, SFLOAT),
    RL_FORMATS(Unsigned, 32, UINT), RL_FORMATS(Signed, 32, SINT),    RL_FORMATS(Float, 32, SFLOAT)};

#undef RL_FORMATS

bool suits(Format format, const raylathe::Parameter& parameter) {
  if (parameter.format != Format::Unknown) return format == parameter.format;
  return parameter.usualFormat == Format::Unknown ||
         holdsIntegers(format) == holdsIntegers(parameter.usualFormat);
}

std::optional<Format> formatFor(const Array& texels, const raylathe::Parameter& parameter) {
  for (const auto& [kind, size, formats] : kPlain) {
    const auto format = Format(formats[texels.shape.back() - 1]);
    const bool fits = format != Format::Unknown && kind == texels.type.kind && size == texels.type.size;
    if (fits && suits(format, parameter)) return format;
  }
  return std::nullopt;
}

Array asFloats(const Array& texels) {
  const std::vector<float> values = colorsOf(texels, 4);
  Array floats{{Kind::Float, sizeof(float)}, texels.shape};
  floats.shape.back() = 4;
  floats.bytes.assign(reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes());
  return floats;
}

Array withOpaqueAlpha(const Array& rgbBytes) {
  Array rgba{rgbBytes.type, rgbBytes.shape};
  rgba.shape.back() = 4;
  for (size_t start = 0; start < rgbBytes.bytes.size(); start += 3)
    rgba.bytes.append(rgbBytes.bytes, start, 3).push_back('\xff');
  return rgba;
}

Result<Image> createImage(const raylathe::Device& device, const Shape& shape, Format format, bool isVolume) {
  if (std::ranges::max(shape) > raylathe::kMaxImageSide)
    return unsupported("an image has at most ", raylathe::kMaxImageSide, " texels on a side");
  raylathe::ImageDescription description{uint32_t(shape[2]), uint32_t(shape[1]), format};
  (isVolume ? description.depth : description.layers) = shape[0];
  return Image::create(device, description);
}

Result<Image> load(const raylathe::Device& device, const raylathe::Parameter& parameter, const Path& path,
                   const TextureOptions& options) {
  Array texels = RL_TRY(readTexels(path));
  if (texels.type.kind == Kind::Unsigned && texels.type.size == 1 && texels.shape.back() == 3)
    texels = withOpaqueAlpha(texels);
  std::optional<Format> format = formatFor(texels, parameter);
  if (!format) format = formatFor(texels = asFloats(texels), parameter);
  if (!format)
    return invalidInput("the numbers of ", path.string(), " are not those of the format that it declares");
  if (format == Format::Rgba8 && parameter.kind != raylathe::Parameter::Kind::StorageImage && !options.isRaw)
    format = Format::Rgba8Srgb;

  Image image = RL_TRY(createImage(device, texels.shape, *format, options.isVolume));
  const uint32_t layers = image.description().layers;
  const size_t layerSize = texels.bytes.size() / layers;
  for (uint32_t layer = 0; layer < layers; ++layer)
    RL_TRY(image.write(std::span(texels.bytes).subspan(layer * layerSize, layerSize), {.layer = layer}));
  return image;
}

Result<Image> createBlank(const raylathe::Device& device, const raylathe::Parameter& parameter, Shape shape,
                          bool isVolume) {
  if (shape.size() > 3) return invalidInput("the shape of an image is [LAYERSx][ROWSx]COLUMNS");
  shape.insert(shape.begin(), 3 - shape.size(), 1);
  return createImage(device, shape, formatOfBlank(parameter), isVolume);
}

// An array with no bytes yet, for an image of plain numbers.
std::optional<Array> formOf(const raylathe::ImageDescription& image) {
  for (const auto& [kind, size, formats] : kPlain) {
    const uint64_t channels = std::ranges::find(formats, VkFormat(image.format)) - formats.begin() + 1;
    if (channels > formats.size()) continue;
    Array form{{kind, size}, {image.height, image.width, channels}};
    if (const uint64_t slices = uint64_t{image.depth} * image.layers; slices > 1)
      form.shape.insert(form.shape.begin(), slices);
    return form;
  }
  return std::nullopt;
}

Status checkOutput(const Image& image, const Path& path) {
  RL_TRY(checkPictureName(path));
  const raylathe::ImageDescription description = image.description();
  if (extensionOf(path) == ".npy") {
    if (formOf(description)) return {};
    return unsupported("its texels are packed, so write it as .png or .exr");
  }
  if (image.numbers() != Image::Numbers::Integer && description.depth * description.layers == 1) return {};
  return unsupported("it has integers, layers or slices, so write it as .npy");
}

}  // namespace

Format formatOfBlank(const raylathe::Parameter& parameter) {
  if (parameter.format != Format::Unknown) return parameter.format;
  return parameter.usualFormat == Format::Unknown ? Format::Rgba32Float : parameter.usualFormat;
}

Result<TextureOptions> TextureOptions::parse(const std::string& words) {
  using raylathe::Sampler;
  constexpr std::pair<std::string_view, Sampler::Wrap> kWraps[] = {{"repeat", Sampler::Wrap::Repeat},
                                                                   {"mirror", Sampler::Wrap::MirroredRepeat},
                                                                   {"clamp", Sampler::Wrap::ClampToEdge},
                                                                   {"border", Sampler::Wrap::ClampToBorder}};
  TextureOptions options;
  std::istringstream list(words);
  for (std::string word; std::getline(list, word, ',');) {
    const auto* wrap = std::ranges::find_if(kWraps, [&](const auto& known) { return known.first == word; });
    if (wrap != std::end(kWraps))
      options.sampler.wrap.fill(wrap->second);
    else if (word == "nearest")
      options.sampler.magnify = options.sampler.minify = Sampler::Filter::Nearest;
    else if (word == "raw")
      options.isRaw = true;
    else if (word == "volume")
      options.isVolume = true;
    else if (word != "linear")
      return invalidInput("'", word,
                          "' is none of linear, nearest, repeat, mirror, clamp, border, raw and volume");
  }
  return options;
}

Result<DataImage> DataImage::create(const raylathe::Device& device, const raylathe::Parameter& parameter,
                                    const ArgumentOptions& options, Size size) {
  TextureOptions texture = RL_TRY(TextureOptions::parse(options.texture));
  texture.isVolume |= parameter.form == raylathe::ImageForm::Volume;
  if (parameter.kind != raylathe::Parameter::Kind::StorageImage &&
      (options.input.empty() || !options.output.empty()))
    return invalidInput("shaders only read it, so it takes --in");
  const Shape shape = options.shape.empty() ? Shape{size.height, size.width} : options.shape;
  const Image image = RL_TRY(options.input.empty() ? createBlank(device, parameter, shape, texture.isVolume)
                                                   : load(device, parameter, options.input, texture));
  if (!options.output.empty()) RL_TRY(checkOutput(image, options.output));
  if (parameter.kind != raylathe::Parameter::Kind::Texture) return DataImage(image, image, options.output);
  return DataImage(image, raylathe::Texture{image, texture.sampler}, options.output);
}

Status DataImage::save(std::vector<FileContent>& files, ToneMap toneMap) const {
  if (output_.empty()) return {};
  const raylathe::ImageDescription description = image_.description();
  if (const std::optional<Array> form = formOf(description); form && extensionOf(output_) == ".npy") {
    std::string& bytes = files.emplace_back(output_, "", npyHeader(*form)).body;
    for (uint32_t layer = 0; layer < description.layers; ++layer) {
      const std::vector<uint8_t> texels = RL_TRY(image_.read({.layer = layer}));
      bytes.append(texels.begin(), texels.end());
    }
    return {};
  }
  Picture picture{{description.width, description.height}, image_.numbers() == Image::Numbers::Float};
  for (const raylathe::Color& color : RL_TRY(image_.readColors()))
    picture.values.insert(picture.values.end(), color.begin(), color.begin() + Picture::kChannels);
  files.push_back(RL_TRY(encodePicture(output_, picture, toneMap)));
  return {};
}

}  // namespace rl::tool
