#include "run/job.h"

#include <algorithm>

#include "arguments/values.h"
#include "faults.h"
#include "inspection.h"
#include "run/interruption.h"
#include "run/progress.h"
#include "scene/import.h"
#include "scene/procedural.h"
#include "shaders/source_files.h"

namespace rl::tool {
namespace {

using raylathe::Argument;
using Kind = raylathe::Parameter::Kind;

raylathe::Extent extentOf(const Sides& sides) {
  raylathe::Extent extent = 1;
  extent.dimensions = sides.size();
  std::ranges::copy(sides, extent.sides.begin());
  return extent;
}

// A shader may declare fewer textures than the scene has.
Argument texturesFor(const raylathe::Parameter& parameter, std::span<const raylathe::Texture> textures) {
  return textures.first(std::min<size_t>(textures.size(), parameter.count ? parameter.count : SIZE_MAX));
}

bool wantsPicture(const Bindings& bindings) {
  return std::ranges::any_of(bindings, [](const auto& entry) { return entry.second.offer == Offer::Image; });
}

bool isImage(Kind kind) {
  return kind == Kind::StorageImage || kind == Kind::SampledImage || kind == Kind::Texture;
}

bool isBuffer(Kind kind) {
  return kind == Kind::Pointer || kind == Kind::StorageBuffer || kind == Kind::UniformBuffer ||
         kind == Kind::TypedBuffer;
}

// An element of a heap is an image if its file is a picture, and otherwise bytes.
Kind kindInHeap(const ArgumentOptions& given) {
  constexpr std::string_view kPictures[] = {".png", ".jpg", ".jpeg", ".exr", ".hdr"};
  if (!std::ranges::count(kPictures, extensionOf(given.input.empty() ? given.output : given.input)))
    return Kind::StorageBuffer;
  return given.output.empty() ? Kind::SampledImage : Kind::StorageImage;
}

// An array of resources takes lists of files.
std::vector<ArgumentOptions> elementsGiven(const raylathe::Parameter& parameter,
                                           const ArgumentOptions& given) {
  if (parameter.count == 1) return {given};
  std::vector<ArgumentOptions> elements;
  std::istringstream inputs(given.input), outputs(given.output);
  do {
    ArgumentOptions& element =
        elements.emplace_back(ArgumentOptions{.shape = given.shape, .texture = given.texture});
    std::getline(inputs, element.input, ',');
    std::getline(outputs, element.output, ',');
  } while (inputs.good() || outputs.good());
  return elements;
}

Status checkRegion(const Region& region, Size size, const Sides& grid) {
  if (grid != Sides{size.width, size.height})
    return invalidInput("--region needs one invocation for each pixel, so it does not go with this --global");
  if (region.left + region.size.width > size.width || region.top + region.size.height > size.height)
    return invalidInput("the region reaches past the picture's ", size.width, "x", size.height, " pixels");
  return {};
}

}  // namespace

Job::Job(const raylathe::Device& device, const RunOptions& options, ShaderSet shaders, Bindings bindings)
    : device_(device), options_(options), shaders_(std::move(shaders)), bindings_(std::move(bindings)) {}

Status Job::chooseGrid() {
  const Sides& global = options_.global;
  bool hasPicture = wantsPicture(bindings_);
  bool isFlat = global.size() == 2 && std::ranges::max(global) <= raylathe::kMaxImageSide;
  size_ = options_.size.value_or(isFlat ? Size{global[0], global[1]} : Size());
  grid_ = global.empty() ? Sides{size_.width, size_.height} : global;
  if (!options_.local.empty() && !shaders_.isKernel())
    return invalidInput("--local is for OpenCL C; a shader declares its own workgroup size");
  bool hasOutput =
      std::ranges::any_of(options_.arguments, [](const auto& entry) { return !entry.second.output.empty(); });
  if (!hasPicture && (options_.output || options_.region || !(hasOutput || shaders_.isKernel())))
    return invalidInput(
        "no shader writes the picture; store each pixel in rlImage, or name a buffer of them with "
        "--arg NAME=rlImage");
  if (!hasPicture && global.empty() && !options_.size)
    return invalidInput("give the number of invocations with --global N");
  return options_.region ? checkRegion(*options_.region, size_, grid_) : Status();
}

Status Job::prepare(const std::string& key, const Binding& binding) {
  Kind kind = binding.parameter.kind;
  if (binding.offer == Offer::Image && !film_)
    film_ = RL_TRY(Film::create(device_, binding.parameter, size_, options_.region.value_or(Region{size_})));
  if (binding.offer) return {};
  if (!binding.given->texture.empty() && !isImage(kind) && kind != Kind::Sampler)
    return invalidInput("it is no image or sampler, so it takes no --texture");
  if (binding.given->value ||
      !(isBuffer(kind) || isImage(kind) || kind == Kind::Sampler || kind == Kind::Heap)) {
    given_[key] = RL_TRY(valueFor(binding.parameter, *binding.given));
    return {};
  }
  std::vector<raylathe::Resource> resources;
  for (const ArgumentOptions& element : elementsGiven(binding.parameter, *binding.given))
    resources.push_back(RL_TRY(createResource(binding.parameter, element)));
  given_[key] = resources;
  return {};
}

Result<raylathe::Resource> Job::createResource(const raylathe::Parameter& parameter,
                                               const ArgumentOptions& given) {
  if (parameter.kind == Kind::Heap) return createResource({.kind = kindInHeap(given)}, given);
  if (!given.output.empty()) outputPaths_.emplace_back(given.output);
  if (isImage(parameter.kind))
    return images_.emplace_back(RL_TRY(DataImage::create(device_, parameter, given, size_))).resource();
  if (isBuffer(parameter.kind)) {
    const Shape grid(grid_.rbegin(), grid_.rend());
    return raylathe::Resource(
        buffers_.emplace_back(RL_TRY(DataBuffer::create(device_, given, elementsOf(parameter), grid)))
            .buffer());
  }
  if (!given.input.empty() || !given.output.empty() || !given.shape.empty())
    return invalidInput("it is a sampler, so it takes --texture");
  return raylathe::Resource(RL_TRY(TextureOptions::parse(given.texture)).sampler);
}

Status Job::prepare() {
  RL_TRY(chooseGrid());
  for (const auto& [key, binding] : bindings_) RL_TRY(binding.about(prepare(key, binding)));
  if (film_) outputPaths_.emplace_back(options_.picturePath());
  std::ranges::copy(reportPathsOf(options_.inspect, options_.check), std::back_inserter(outputPaths_));
  for (const Path& path : outputPaths_) RL_TRY(checkWritable(path));
  RL_TRY(checkDistinct(outputPaths_));
  RL_TRY(checkSpares({options_.job, options_.spheres, options_.aabbs, options_.dxil.rootSignature}));
  return checkSpares(sourceFilesOf(options_));
}

Status Job::checkSpares(const std::vector<std::string>& inputs) const {
  for (const Path& output : outputPaths_) RL_TRY(tool::checkSpares(output, inputs));
  return {};
}

Result<Scene> Job::loadWholeScene() const {
  float aspect = float(size_.width) / size_.height;
  Scene scene;
  if (!options_.scene.empty()) scene = RL_TRY(loadScene(device_, options_.scene, aspect));
  RL_TRY(addProceduralMeshes(scene, options_));
  if (options_.scene.empty() && options_.hasScene()) scene.camera = frameScene(scene, aspect);
  return scene;
}

raylathe::Arguments Job::argumentsFor(const raylathe::Program& program, const World& world,
                                      const raylathe::Buffer& frame) const {
  auto offered = [&](const Binding& binding) -> Argument {
    switch (*binding.offer) {
        // clang-format off
      case Offer::Image: return film_->pixels();
      case Offer::Frame: return frame;
      case Offer::Scene: return world.structure;
      case Offer::Vertices: return world.vertices;
      case Offer::Indices: return world.indices;
      case Offer::Geometries: return world.geometries;
      case Offer::Materials: return world.materials;
      case Offer::Samplers:
      case Offer::Textures: return texturesFor(binding.parameter, world.textures);
        // clang-format on
    }
    return {};
  };
  raylathe::Arguments arguments;
  // The program lacks the shaders of a hit group that no mesh uses.
  for (const auto& [key, binding] : bindings_)
    if (program.declares(key)) arguments[key] = binding.offer ? offered(binding) : given_.at(key);
  return arguments;
}

Status Job::launch(const raylathe::Program& program, const raylathe::Arguments& arguments,
                   bool isFirst) const {
  raylathe::LaunchOptions options;
  if (!options_.local.empty()) options.groupSize = extentOf(options_.local);
  if (!options_.region) return program.launch(extentOf(grid_), arguments, options);
  const auto [size, left, top] = *options_.region;
  const raylathe::GridPart launched = RL_TRY(program.launchPart(
      extentOf(grid_), {{left, top, 0}, {left + size.width, top + size.height, 1}}, arguments, options));
  return isFirst ? film_->checkWrittenOnlyIn(launched) : Status();
}

Status Job::execute() {
  Scene scene = RL_TRY(loadWholeScene());
  RL_TRY(checkSpares(scene.sources));
  Frame frame{.cameraToWorld = Matrix(scene.camera.toWorld).Transpose(),
              .width = size_.width,
              .height = size_.height,
              .sampleCount = options_.samples.value_or(1),
              .tanHalfFov = scene.camera.tanHalfFov};
  std::vector<Treatment> treatments = RL_TRY(treatMaterials(shaders_, scene, options_.boxes));
  World world =
      RL_TRY(buildWorld(device_, std::move(scene), treatments, {.servesKernels = shaders_.isKernel()}));
  raylathe::Program program = RL_TRY(createProgram(device_, shaders_, world));
  raylathe::Buffer frameBuffer = RL_TRY(raylathe::Buffer::create(device_, sizeof(Frame)));
  const raylathe::Arguments arguments = argumentsFor(program, world, frameBuffer);
  return takeSamples(frame.sampleCount, [&](uint32_t index) -> Status {
    frame.sampleIndex = index;
    RL_TRY(frameBuffer.write(std::as_bytes(std::span(&frame, 1))));
    return launch(program, arguments, index == 0);
  });
}

Status Job::takeSamples(uint32_t count, const std::function<Status(uint32_t)>& launchSample) {
  const FaultReport faults(
      shaders_.isKernel() ? "a memory fault stopped the kernel; are its buffers long enough for --global?"
                          : "a memory fault stopped a shader; --check finds accesses through bad addresses");
  std::optional<Interruption> interruption;
  std::optional<Progress> progress(count);
  uint32_t done = 0;
  for (; done < count; ++done) {
    if (done == 1) interruption.emplace();  // there is now something to save
    if (done > 0 && Interruption::hasCome()) break;
    if (film_) progress->show(done);
    if (film_ && done > 0) RL_TRY(film_->keepSample());
    RL_TRY(launchSample(done));
  }
  progress.reset();
  if (done < count)
    report("stopped after " + std::to_string(done) + " of " + std::to_string(count) + " samples");
  return {};
}

Result<std::vector<FileContent>> Job::outputs() const {
  std::vector<FileContent> files;
  const ToneMap toneMap = options_.toneMap.value_or(ToneMap::Clamp);
  if (film_) files.push_back(RL_TRY(encodePicture(options_.picturePath(), RL_TRY(film_->mean()), toneMap)));
  for (const DataImage& image : images_) RL_TRY(image.save(files, toneMap));
  for (const DataBuffer& buffer : buffers_) RL_TRY(buffer.save(files));
  return files;
}

}  // namespace rl::tool
