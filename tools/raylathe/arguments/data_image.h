#pragma once

#include "files/picture.h"
#include "raylathe/argument.h"
#include "raylathe/parameter.h"

namespace rl::tool {

// What the words of --texture say.
struct TextureOptions {
  raylathe::Sampler sampler;
  bool isRaw = false;     // bytes are not sRGB
  bool isVolume = false;  // and not layers

  static Result<TextureOptions> parse(const std::string& words);
};

// For a storage image that starts as zeros.
raylathe::Format formatOfBlank(const raylathe::Parameter& parameter);

// An image that --in, --out or --shape asks for.
class DataImage {
 public:
  // Without a file or a shape it has the given size.
  static Result<DataImage> create(const raylathe::Device& device, const raylathe::Parameter& parameter,
                                  const ArgumentOptions& options, Size size);

  const raylathe::Resource& resource() const { return resource_; }

  // The file of --out, if there is one.
  Status save(std::vector<FileContent>& files, ToneMap toneMap) const;

 private:
  DataImage(raylathe::Image image, raylathe::Resource resource, Path output)
      : image_(std::move(image)), resource_(std::move(resource)), output_(std::move(output)) {}

  raylathe::Image image_;
  raylathe::Resource resource_;
  Path output_;
};

}  // namespace rl::tool
