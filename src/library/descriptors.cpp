#include "library/descriptors.h"

#include <algorithm>
#include <numeric>

#include "abi/heap.h"
#include "abi/host_calls.h"
#include "library/states.h"

namespace raylathe {
namespace {

using Kind = Parameter::Kind;
using rl::abi::BufferDescriptor;
using rl::abi::ImageDescriptor;

constexpr uint64_t kViewAlignment = 16;

// Whether every number in the type is of one sort, which `sort` then holds.
bool isUniform(const DataType& type, std::optional<DataType>& sort) {
  if (type.kind == DataType::Kind::Opaque) return false;
  if (type.kind == DataType::Kind::Array || type.kind == DataType::Kind::Struct)
    return std::ranges::all_of(type.members,
                               [&](const DataMember& member) { return isUniform(member.type, sort); });
  if (!sort) sort = type;
  return sort->kind == type.kind && sort->size == type.size;
}

// Bytes may view anything, and signs are not told apart.
Status checkNumbers(const DataType& given, const DataType& declared) {
  std::optional<DataType> sort;
  if (given.kind == DataType::Kind::Opaque || !isUniform(declared, sort) || !sort || sort->size == 1)
    return {};
  if (given.size == sort->size &&
      (given.kind == DataType::Kind::Float) == (sort->kind == DataType::Kind::Float))
    return {};
  return invalidInput("it holds ", describe(*sort), ", but the buffer was made from ", describe(given));
}

// These three find a resource on its own or as part of another.
std::optional<BufferView> viewIn(const Resource& resource) {
  if (const auto* buffer = std::get_if<Buffer>(&resource)) return BufferView{*buffer};
  const auto* view = std::get_if<BufferView>(&resource);
  return view ? std::optional(*view) : std::nullopt;
}

const Image* imageIn(const Resource& resource) {
  const auto* texture = std::get_if<Texture>(&resource);
  return texture ? &texture->image : std::get_if<Image>(&resource);
}

const Sampler* samplerIn(const Resource& resource) {
  const auto* texture = std::get_if<Texture>(&resource);
  return texture ? &texture->sampler : std::get_if<Sampler>(&resource);
}

const char* expectedBy(Kind kind) {
  switch (kind) {
    case Kind::StorageImage:
    case Kind::SampledImage:
      return "an image";
    case Kind::Sampler:
      return "a sampler";
    case Kind::Texture:
      return "a texture: an image with a sampler";
    case Kind::TopLevel:
      return "a top level";
    case Kind::Heap:
      return "buffers, images and top levels";
    default:
      return "a buffer";
  }
}

uint64_t dxilAlignmentOf(const BufferView& view, const Parameter& parameter) {
  if (parameter.kind == Kind::UniformBuffer) return kViewAlignment;
  if (parameter.kind == Kind::StorageBuffer) return parameter.type.stride % 4 == 2 ? 2 : kDxilViewAlignment;
  auto texels = rl::formatInfo(uint32_t(view.format == Format::Unknown ? parameter.format : view.format));
  return std::lcm(kDxilViewAlignment, texels ? std::gcd(kViewAlignment, texels->texelSize) : 1);
}

Result<BufferDescriptor> describeBuffer(const Device& device, const BufferView& view,
                                        const DataType& contents) {
  RL_TRY(addressOf(device, view.buffer, contents));
  uint64_t size = std::min(view.size, view.buffer.size() - view.offset);
  if (size > UINT32_MAX) return unsupported("a buffer of 4 GiB or more is reached only by its address");
  return BufferDescriptor{view.buffer.address() + view.offset, uint32_t(size)};
}

Result<ImageDescriptor> describeTypedBuffer(const Device& device, const BufferView& view, Format declared,
                                            const DataType& contents) {
  bool isConverted = view.format != Format::Unknown;
  if (!isConverted && declared == Format::Unknown) return invalidInput("it takes a view with a format");
  BufferDescriptor buffer = RL_TRY(describeBuffer(device, view, isConverted ? DataType() : contents));
  return rl::describeTexelBuffer(uint32_t(isConverted ? view.format : declared), buffer.address, buffer.size);
}

Status checkForm(ImageForm form, const ImageDescription& image) {
  constexpr uint32_t kCubeFaces = 6;
  if (form == ImageForm::Unknown) return {};
  if (form == ImageForm::Volume && image.layers > 1)
    return invalidInput("it is a 3D image, but the one given has ", image.layers, " layers and no depth");
  if (form != ImageForm::Volume && image.depth > 1)
    return invalidInput("it is no 3D image, but the one given has a depth of ", image.depth);
  if (form == ImageForm::Cube && image.layers < kCubeFaces)
    return invalidInput("it is a cube, which takes ", kCubeFaces, " layers and not ", image.layers);
  return {};
}

Status checkNumbers(Format usual, Format given) {
  if (usual == Format::Unknown || holdsIntegers(usual) == holdsIntegers(given)) return {};
  return invalidInput(holdsIntegers(usual) ? "it holds integers, but the image given does not"
                                           : "it holds floats, but the image given has integers");
}

Result<ImageDescriptor> describeImage(const Device& device, const Parameter& parameter, const Image& image) {
  const ImageState& state = stateOf(image);
  RL_TRY(checkDevice(device, state.device));
  // Arrays of several forms may share one list, of which each uses its own elements.
  if (parameter.count == 1) RL_TRY(checkForm(parameter.form, image.description()));
  uint32_t format = state.layout.format;
  if (parameter.format != Format::Unknown && parameter.format != Format(format))
    return invalidInput("it declares format ", uint32_t(parameter.format), ", but the image has format ",
                        format);
  if (parameter.count == 1) RL_TRY(checkNumbers(parameter.usualFormat, Format(format)));
  if (parameter.kind == Kind::StorageImage && !rl::formatInfo(format)->storage)
    return invalidInput("format ", format, " cannot serve a storage image");
  return state.descriptor;
}

Result<rl::abi::HeapElement> describeHeapElement(const Device& device, const Resource& resource) {
  rl::abi::HeapElement element{};
  if (const Image* image = imageIn(resource)) element.image = RL_TRY(describeImage(device, {}, *image));
  if (const auto* level = std::get_if<TopLevel>(&resource))
    element.structure = {RL_TRY(addressOf(device, *level))};
  if (std::optional<BufferView> view = viewIn(resource)) {
    element.buffer = RL_TRY(describeBuffer(device, *view, {}));
    if (view->counter) element.counter = RL_TRY(describeBuffer(device, {*view->counter}, {}));
    if (view->format != Format::Unknown)
      element.image = RL_TRY(describeTypedBuffer(device, *view, view->format, {}));
  }
  return element;
}

// Checking mode takes a descriptor of all zeros for one that was never written.
Bytes describeNullOnPurpose(Kind kind) {
  constexpr BufferDescriptor kBuffer{.address = rl::abi::kNullOnPurpose};
  constexpr ImageDescriptor kImage{.layerPitch = rl::abi::kNullOnPurpose};
  constexpr rl::abi::StructureDescriptor kStructure{rl::abi::kNullOnPurpose};
  constexpr rl::abi::SamplerDescriptor kSampler{{.isWritten = true}};
  switch (kind) {
    case Kind::StorageImage:
    case Kind::SampledImage:
    case Kind::TypedBuffer:
      return bytesOf(kImage);
    case Kind::Sampler:
      return bytesOf(kSampler);
    case Kind::Texture:
      return bytesOf(TextureDescriptor{kImage, kSampler});
    case Kind::TopLevel:
      return bytesOf(kStructure);
    case Kind::Heap:
      return bytesOf(rl::abi::HeapElement{kBuffer, kBuffer, kStructure, kImage});
    default:
      return bytesOf(kBuffer);
  }
}

}  // namespace

uint32_t descriptorSize(Kind kind) {
  switch (kind) {
    case Kind::StorageImage:
    case Kind::SampledImage:
    case Kind::TypedBuffer:
      return sizeof(ImageDescriptor);
    case Kind::Sampler:
      return sizeof(rl::abi::SamplerDescriptor);
    case Kind::Texture:
      return sizeof(TextureDescriptor);
    case Kind::TopLevel:
      return sizeof(rl::abi::StructureDescriptor);
    case Kind::Heap:
      return sizeof(rl::abi::HeapElement);
    default:
      return sizeof(BufferDescriptor);
  }
}

bool serves(const Resource& resource, Kind kind) {
  if (std::holds_alternative<NullResource>(resource)) return true;
  switch (kind) {
    case Kind::StorageImage:
    case Kind::SampledImage:
      return imageIn(resource);
    case Kind::Sampler:
      return samplerIn(resource);
    case Kind::Texture:
      return std::holds_alternative<Texture>(resource);
    case Kind::TopLevel:
      return std::holds_alternative<TopLevel>(resource);
    case Kind::Heap:
      return imageIn(resource) || viewIn(resource) || std::holds_alternative<TopLevel>(resource);
    default:
      return viewIn(resource).has_value();
  }
}

Result<Bytes> describeResource(const Device& device, const Parameter& parameter, bool isDxil,
                               const Resource& resource) {
  if (!serves(resource, parameter.kind)) return invalidInput("it takes ", expectedBy(parameter.kind));
  if (const auto* view = std::get_if<BufferView>(&resource))
    RL_TRY(checkStart(*view, isDxil ? dxilAlignmentOf(*view, parameter) : kViewAlignment));
  if (std::holds_alternative<NullResource>(resource))
    return device.isChecking() ? describeNullOnPurpose(parameter.kind) : Bytes();
  switch (parameter.kind) {
    case Kind::StorageImage:
    case Kind::SampledImage:
      return bytesOf(RL_TRY(describeImage(device, parameter, *imageIn(resource))));
    case Kind::Sampler:
      return bytesOf(descriptorOf(*samplerIn(resource)));
    case Kind::Texture:
      return bytesOf(TextureDescriptor{RL_TRY(describeImage(device, parameter, *imageIn(resource))),
                                       descriptorOf(*samplerIn(resource))});
    case Kind::TopLevel:
      return bytesOf(rl::abi::StructureDescriptor{RL_TRY(addressOf(device, std::get<TopLevel>(resource)))});
    case Kind::TypedBuffer:
      return bytesOf(
          RL_TRY(describeTypedBuffer(device, *viewIn(resource), parameter.format, parameter.type)));
    case Kind::Heap:
      return bytesOf(RL_TRY(describeHeapElement(device, resource)));
    default:
      return bytesOf(RL_TRY(describeBuffer(device, *viewIn(resource), parameter.type)));
  }
}

Status checkDevice(const Device& device, const Device& owner) {
  if (owner != device) return invalidInput("it belongs to another device");
  return {};
}

Result<uint64_t> addressOf(const Device& device, const Buffer& buffer, const DataType& contents) {
  RL_TRY(checkDevice(device, stateOf(buffer).device));
  RL_TRY(checkNumbers(stateOf(buffer).numbers, contents));
  return buffer.address();
}

Result<uint64_t> addressOf(const Device& device, const TopLevel& level) {
  RL_TRY(checkDevice(device, stateOf(level).device));
  for (const TopLevelState::Model& model : stateOf(level).models)
    if (model.refits != stateOf(model.level).refits)
      return invalidInput("one of its bottom levels has been refitted, so it must be refitted too");
  return level.address();
}

Status checkStart(const BufferView& view, uint64_t alignment) {
  if (view.offset % alignment == 0 && view.offset <= view.buffer.size()) return {};
  return invalidInput("a view starts within its buffer at a multiple of ", alignment, ", and not at ",
                      view.offset);
}

}  // namespace raylathe
