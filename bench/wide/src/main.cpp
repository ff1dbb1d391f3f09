// The cases that launch compute shaders and ray-tracing pipelines.
#include <list>

#include "case.h"
#include "resources.h"
#include "shapes.h"

namespace {

struct RayCase : Case {
  bool tracesRays() const { return options.scene != "-"; }
  bool drawsToTarget() const { return tracesRays() && job != "every-way"; }

  GpuScene::Motion motion() const {
    if (job == "refit") return GpuScene::Motion::Refitted;
    return job == "rebuild" || job == "rebuild-top" ? GpuScene::Motion::Rebuilt : GpuScene::Motion::None;
  }
};

// Turns the one hit group into `count`, whose shaders differ in the default of their specialisation constant.
void addVariants(Workload& workload, uint32_t count) {
  constexpr uint32_t kOpSpecConstant = 4 << 16 | 50;
  const std::string file = workload.triangles.at(0).at(0);
  std::vector<uint32_t> code = workload.code.at(file);
  auto constant = std::ranges::find(code, kOpSpecConstant);
  if (constant == code.end()) throw std::runtime_error(file + " has no specialisation constant");
  for (uint32_t variant = 1; variant < count; ++variant) {
    constant[3] = variant;
    workload.triangles.push_back({std::to_string(variant) + file});
    workload.code[workload.triangles.back()[0]] = code;
  }
}

class Bench {
 public:
  explicit Bench(const RayCase& what)
      : case_(what),
        options_(what.options),
        workload_(options_.shaders, options_.workload),
        gpu_(workload_.isCompute(), std::getenv("WIDE_VALIDATE")),
        scene_(makeAnyScene(what.tracesRays() ? options_.scene : "sheet:2",
                            float(options_.width) / options_.height)),
        geometry_(gpu_, std::move(scene_.meshes), what.motion()),
        resources_(gpu_, options_.width, options_.height),
        target_(gpu_.storageImage(options_.width, options_.height)) {
    if (what.job == "variants") addVariants(workload_, what.count);
  }

  Result run() {
    Result result;
    warmBuilder();
    result.build = measure([&] { top_ = geometry_.build(scene_.instances); });
    Pipeline pipeline(gpu_, workload_, Resources::bindings());
    result.compile = measure([&] { pipeline.compile(); });
    bind(pipeline);
    if (!case_.drawsToTarget()) runHelper("fill");
    Pipeline* deform = case_.job == "refit" ? &helper("deform") : nullptr;
    runFrames(options_, result, [&](uint32_t stream) {
      gpu_.submit([&](VkCommandBuffer commands) {
        if (deform) launch(commands, *deform, stream);
        recordBuilds(commands);
        for (uint32_t i = 0; i < (case_.job == "launch" ? case_.count : 1); ++i)
          launch(commands, pipeline, stream + i);
      });
    });
    if (!case_.drawsToTarget()) runHelper("collect");
    result.image.resize(options_.width * options_.height);
    gpu_.download(target_, result.image.data());
    return result;
  }

 private:
  // A builder's first run may start threads or compile its own kernels.
  void warmBuilder() {
    Scene small = makeAnyScene("sheet:2000", 1);
    GpuScene(gpu_, std::move(small.meshes)).build(small.instances);
  }

  void bind(Pipeline& pipeline) {
    pipeline.bind(scene_, geometry_, top_, target_);
    resources_.bindTo(pipeline);
  }

  Pipeline& helper(const std::string& name) {
    Pipeline& pipeline = helpers_.emplace_back(gpu_, helperWorkloads_.emplace_back(options_.shaders, name),
                                               Resources::bindings());
    pipeline.compile();
    bind(pipeline);
    return pipeline;
  }

  void runHelper(const std::string& name) {
    Pipeline& pipeline = helper(name);
    gpu_.submit([&](VkCommandBuffer commands) { launch(commands, pipeline, 0); });
  }

  void launch(VkCommandBuffer commands, Pipeline& pipeline, uint32_t stream) const {
    pipeline.record(commands, {options_.seed, stream, options_.spp, kMaxSegments}, options_.width,
                    options_.height);
    Gpu::barrier(commands);
  }

  void recordBuilds(VkCommandBuffer commands) const {
    if (case_.motion() == GpuScene::Motion::None) return;
    if (case_.job != "rebuild-top")
      geometry_.recordAgain(commands, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR);
    geometry_.recordAgain(commands, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR);
  }

  const RayCase& case_;
  const Options& options_;
  Workload workload_;
  Gpu gpu_;
  Scene scene_;
  GpuScene geometry_;
  Resources resources_;
  Image target_;
  VkAccelerationStructureKHR top_{};
  std::list<Workload> helperWorkloads_;
  std::list<Pipeline> helpers_;
};

}  // namespace

int main(int argc, char** argv) {
  return runCase(argc, argv, [](const Case& what) { return Bench({what}).run(); });
}
