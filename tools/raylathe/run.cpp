#include <chrono>
#include <cstdio>

#include "commands.h"
#include "film.h"
#include "job.h"
#include "program.h"
#include "progress.h"
#include "resources.h"
#include "runtime/settings.h"

namespace rl::tool {
namespace {

Result<std::unique_ptr<Device>> openDeviceFor(const RunOptions& options) {
  Settings settings = RL_TRY(settingsFromEnvironment());
  if (!options.target.empty()) settings.target = RL_TRY(targetNamed(options.target));
  return openDevice(settings);
}

Status checkOutput(const Path& path) {
  if (extensionOf(path) != ".png")
    return invalidInput("the picture is a PNG, so ", path.string(), " must end in .png");
  return checkWritable(path);
}

Status render(Device& device, const Job& job, Frame frame, Memory& frameMemory, Film& film) {
  Progress progress(frame.sampleCount);
  for (; frame.sampleIndex < frame.sampleCount; ++frame.sampleIndex) {
    progress.show(frame.sampleIndex);
    RL_TRY(device.transfers().upload(frameMemory.address(), std::as_bytes(std::span(&frame, 1))));
    RL_TRY(device.launch(*job.pipeline, job.launch));
    RL_TRY(film.addSample(device));
  }
  return {};
}

}  // namespace

// What is quick to check comes first, so that a mistake does not wait for a large scene.
Status run(const RunOptions& options) {
  auto start = std::chrono::steady_clock::now();
  RL_TRY(checkOutput(options.output));
  std::unique_ptr<Device> device = RL_TRY(openDeviceFor(options));
  Program program = RL_TRY(loadProgram(options));
  std::vector<Binding> bindings = RL_TRY(matchResources(program.shaders, !options.scene.empty()));
  Arena arena(*device);
  Film film = RL_TRY(Film::create(arena, declaredImageFormat(bindings), options.width, options.height));

  Scene scene;
  if (!options.scene.empty()) scene = RL_TRY(loadScene(options.scene, float(options.width) / options.height));
  Frame frame{.cameraToWorld = Matrix(scene.camera.toWorld).Transpose(),
              .width = options.width,
              .height = options.height,
              .sampleCount = options.samples,
              .tanHalfFov = scene.camera.tanHalfFov};
  std::vector<Treatment> treatments = RL_TRY(treatMaterials(program, scene, options.boxes));
  World world = RL_TRY(buildWorld(arena, std::move(scene), treatments));

  RootLayout root = RL_TRY(layOutRoot(program.shaders, world.textures.size()));
  Job job = RL_TRY(compileJob(arena, program, root.signature, world, options.width, options.height));
  Memory* frameMemory = RL_TRY(arena.allocate(sizeof(Frame)));
  Descriptors descriptors{film.descriptor(), {frameMemory->address(), sizeof(Frame)}, world};
  std::vector<uint32_t> rootWords = RL_TRY(bindResources(arena, root, bindings, descriptors));
  job.launch.rootWords = rootWords;

  RL_TRY(render(*device, job, frame, *frameMemory, film));
  std::string png = RL_TRY(film.png(options.toneMap));
  RL_TRY(writeFile(options.output, png));
  std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::fprintf(stderr, "Wrote %s in %.1f s\n", options.output.c_str(), elapsed.count());
  return {};
}

}  // namespace rl::tool
