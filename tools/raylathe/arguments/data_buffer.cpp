#include "arguments/data_buffer.h"

namespace rl::tool {
namespace {

Result<Shape> shapeOf(const ArgumentOptions& options, const Elements& elements, const Shape& grid) {
  if (!options.shape.empty()) return options.shape;
  if (elements.count) return elements.count == 1 ? Shape() : Shape{elements.count};
  if (!elements.stride)
    return invalidInput("its elements have no known size, so give its bytes with --shape");
  return grid;
}

}  // namespace

Result<DataBuffer> DataBuffer::create(const raylathe::Device& device, const ArgumentOptions& options,
                                      const Elements& elements, const Shape& grid) {
  RL_TRY(checkFormat(options.output, elements));
  if (options.input.empty()) {
    Array form = arrayFor(elements, RL_TRY(shapeOf(options, elements, grid)));
    Mapping mapping = RL_TRY(Mapping::between(form, elements));
    return DataBuffer(RL_TRY(raylathe::Buffer::createGuarded(device, mapping.bufferSize())), form, mapping,
                      options.output);
  }
  auto [bytes, form] = RL_TRY(loadArray(options.input, elements));
  if (!form) form = arrayFor(elements, {bytes.size() / std::max<uint64_t>(elements.stride, 1)});
  raylathe::Buffer buffer = RL_TRY(raylathe::Buffer::createGuarded(device, bytes.size()));
  RL_TRY(buffer.write(bytes));
  return DataBuffer(buffer, *form, RL_TRY(Mapping::between(*form, elements)), options.output);
}

Status DataBuffer::save(std::vector<FileContent>& files) const {
  if (output_.empty()) return {};
  std::string bytes(buffer_.size(), 0);
  RL_TRY(buffer_.readInto(bytes));
  if (extensionOf(output_) == ".npy")
    files.push_back({output_, mapping_.toArray(std::move(bytes)), npyHeader(form_)});
  else
    files.push_back({output_, std::move(bytes)});
  return {};
}

}  // namespace rl::tool
