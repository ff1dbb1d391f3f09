#include "opencl_rays/fixture.h"

#include "runtime/structures.h"

namespace rl::test {

opencl::Program buildProgram(const std::string& text, const std::vector<std::string>& defines,
                             const std::string& version) {
  return valueOf(opencl::build(text, KERNELS "/test.cl", {.version = version, .defines = defines}));
}

uint64_t RayKernel::build(const bvh::BuildInput& input) {
  uint64_t address =
      memory_.emplace_back(std::move(valueOf(buildStructures(rig.device(), {&input, 1})).front()))->address();
  std::ranges::move(valueOf(linkStructure(rig.device(), input, address)), std::back_inserter(memory_));
  return address;
}

BuiltLevels RayKernel::build(const Scene& scene, const Scene* end) {
  auto place = [&](const auto& values) { return reinterpret_cast<const void*>(upload(values)); };
  BuiltLevels built;
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    bvh::BuildInput input = inputOf(scene.meshes[mesh]);
    for (size_t i = 0; i < input.geometries.size(); ++i) {
      const Part& part = scene.meshes[mesh][i];
      if (auto* triangles = std::get_if<bvh::Triangles>(&input.geometries[i].data)) {
        triangles->vertices = place(part.vertices);
        triangles->indices = place(part.indices);
        if (end && end->meshes[mesh][i].vertices != part.vertices)
          triangles->endVertices = place(end->meshes[mesh][i].vertices);
      } else {
        input.geometries[i].data = bvh::Boxes{place(part.boxes)};
      }
    }
    built.bottoms.push_back(build(input));
  }
  auto instances = placeInstances(scene, [&](uint32_t mesh) { return built.bottoms[mesh]; });
  built.top = build({bvh::Level::Top, {{bvh::Instances{place(instances)}, uint32_t(instances.size())}}});
  return built;
}

void RayKernel::launch(const opencl::Program& program, std::span<const uint64_t> pointers,
                       uint32_t workItems) {
  auto [launcher, isNew] =
      launchers_.try_emplace(&program, rig.device(), program, *valueOf(program.kernelNamed("")));
  valueOf(launcher->second.launch({{.global = {workItems, 1, 1}}, std::as_bytes(pointers)}));
  require(rig.device().finish());
}

}  // namespace rl::test
