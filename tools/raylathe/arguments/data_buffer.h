#pragma once

#include "arguments/elements.h"
#include "commands.h"
#include "raylathe/buffer.h"

namespace rl::tool {

// A buffer that --in, --out or --shape asks for.
class DataBuffer {
 public:
  // Without a file or a shape it has as many elements as are declared, or else the shape `grid`.
  static Result<DataBuffer> create(const raylathe::Device& device, const ArgumentOptions& options,
                                   const Elements& elements, const Shape& grid);

  const raylathe::Buffer& buffer() const { return buffer_; }

  // The file of --out, if there is one.
  Status save(std::vector<FileContent>& files) const;

 private:
  DataBuffer(const raylathe::Buffer& buffer, Array form, Mapping mapping, Path output)
      : buffer_(buffer), form_(std::move(form)), mapping_(std::move(mapping)), output_(std::move(output)) {}

  raylathe::Buffer buffer_;
  Array form_;
  Mapping mapping_;
  Path output_;
};

}  // namespace rl::tool
