#include "job.h"

#include <algorithm>

#include "faults.h"
#include "import.h"
#include "procedural.h"
#include "progress.h"
#include "values.h"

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
  if (!hasPicture && (options_.output || !(hasOutput || shaders_.isKernel())))
    return invalidInput(
        "no shader writes the picture; store each pixel in rlImage, or name a buffer of them with "
        "--arg NAME=rlImage");
  if (!hasPicture && global.empty() && !options_.size)
    return invalidInput("give the number of invocations with --global N");
  return {};
}

Status Job::prepare(const std::string& key, const Binding& binding) {
  Kind kind = binding.parameter.kind;
  if (binding.offer == Offer::Image && !film_)
    film_ = RL_TRY(Film::create(device_, binding.parameter, size_));
  if (binding.offer) return {};
  if (binding.given->value ||
      (kind != Kind::Pointer && kind != Kind::StorageBuffer && kind != Kind::UniformBuffer)) {
    given_[key] = RL_TRY(valueFor(binding.parameter, *binding.given));
    return {};
  }
  Shape grid(grid_.rbegin(), grid_.rend());
  buffers_.push_back(
      RL_TRY(DataBuffer::create(device_, *binding.given, elementsOf(binding.parameter), grid)));
  given_[key] = buffers_.back().buffer();
  return {};
}

Status Job::prepare() {
  RL_TRY(chooseGrid());
  for (const auto& [key, binding] : bindings_) RL_TRY(binding.about(prepare(key, binding)));
  return film_ ? checkWritable(options_.picturePath()) : Status();
}

Result<Scene> Job::loadWholeScene() const {
  float aspect = float(size_.width) / size_.height;
  Scene scene;
  if (!options_.scene.empty()) scene = RL_TRY(loadScene(options_.scene, aspect));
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

Status Job::execute() {
  Scene scene = RL_TRY(loadWholeScene());
  Frame frame{.cameraToWorld = Matrix(scene.camera.toWorld).Transpose(),
              .width = size_.width,
              .height = size_.height,
              .sampleCount = options_.samples,
              .tanHalfFov = scene.camera.tanHalfFov};
  std::vector<Treatment> treatments = RL_TRY(treatMaterials(shaders_, scene, options_.boxes));
  World world =
      RL_TRY(buildWorld(device_, std::move(scene), treatments, {.servesKernels = shaders_.isKernel()}));
  raylathe::Program program = RL_TRY(createProgram(device_, shaders_, world));
  raylathe::Buffer frameBuffer = RL_TRY(raylathe::Buffer::create(device_, sizeof(Frame)));
  raylathe::Arguments arguments = argumentsFor(program, world, frameBuffer);
  raylathe::LaunchOptions launch;
  if (!options_.local.empty()) launch.groupSize = extentOf(options_.local);

  std::optional<FaultReport> faults;
  if (shaders_.isKernel()) faults.emplace();
  Progress progress(frame.sampleCount);
  for (; frame.sampleIndex < frame.sampleCount; ++frame.sampleIndex) {
    if (film_) progress.show(frame.sampleIndex);
    RL_TRY(frameBuffer.write(std::as_bytes(std::span(&frame, 1))));
    RL_TRY(program.launch(extentOf(grid_), arguments, launch));
    if (film_) RL_TRY(film_->addSample());
  }
  return {};
}

Result<std::vector<FileContent>> Job::outputs() const {
  std::vector<FileContent> files;
  if (film_) files.push_back({options_.picturePath(), RL_TRY(film_->png(options_.toneMap))});
  for (const DataBuffer& buffer : buffers_) RL_TRY(buffer.save(files));
  return files;
}

}  // namespace rl::tool
