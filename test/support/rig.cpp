#include "support/rig.h"

#include <algorithm>
#include <iostream>

#include "runtime/settings.h"
#include "runtime/structures.h"

namespace rl::test {
namespace {

constexpr size_t kGuardSize = kMemoryAlignment;
constexpr std::byte kGuard{0xa5};

template <class T>
const void* uploadInput(Rig& rig, const std::vector<T>& values) {
  return reinterpret_cast<const void*>(rig.addressOf(rig.upload(values).data()));
}

// The device stays open, because CUDA takes a large part of a second to start again.
bool hasGpu() {
  static const auto* const kGpu = new Result<std::unique_ptr<Device>>(openDevice({Target::Ptx, 1}));
  if (!*kGpu) std::cout << "Skipping the tests on ptx: " << kGpu->error().message << '\n';
  return bool(*kGpu);
}

}  // namespace

const std::vector<Target>& runnableTargets() {
  static const std::vector<Target> kTargets = [] {
    std::vector<Target> targets{Target::Scalar};
    for (Target target : {Target::Avx2, Target::Avx512, Target::Neon})
      if (openDevice({target, 1})) targets.push_back(target);
    if (hasGpu()) targets.push_back(Target::Ptx);
    return targets;
  }();
  return kTargets;
}

// With RAYLATHE_CHECK=1, the tests show that checking mode leaves correct shaders as they are.
Rig::Rig(Target target, unsigned threads) {
  const debug::Settings debugging{.checks = target != Target::Ptx &&
                                            valueOf(settingsFromEnvironment()).debugging.checks};
  device_ = valueOf(openDevice(
      {.target = target, .threads = threads, .checksEachPass = debugging.checks, .debugging = debugging}));
}

std::byte* Rig::allocateBytes(size_t size) {
  std::byte* start = allocations_
                         .emplace_back(Allocation{
                             valueOf(device_->allocate(size + 2 * kGuardSize, MemoryKind::Mapped)), size})
                         .memory->host();
  std::fill_n(start, kGuardSize, kGuard);
  std::fill_n(start + kGuardSize + size, kGuardSize, kGuard);
  return start + kGuardSize;
}

void Rig::checkGuards() const {
  for (const auto& [memory, size] : allocations_)
    for (const std::byte* guard : {memory->host(), memory->host() + kGuardSize + size})
      if (std::count(guard, guard + kGuardSize, kGuard) != kGuardSize)
        throw std::runtime_error("a shader wrote outside its memory");
}

uint64_t Rig::addressOf(const void* host) const {
  for (const auto& [memory, size] : allocations_) {
    uint64_t offset = reinterpret_cast<uintptr_t>(host) - reinterpret_cast<uintptr_t>(memory->host());
    if (offset <= kGuardSize + size) return memory->address() + offset;
  }
  throw std::runtime_error("this is not the rig's memory");
}

std::byte* Rig::hostPointerTo(uint64_t address) const {
  for (const auto& [memory, size] : allocations_)
    if (uint64_t offset = address - memory->address(); offset <= kGuardSize + size)
      return memory->host() + offset;
  throw std::runtime_error("this is not the rig's memory");
}

std::vector<uint64_t> Rig::buildAll(std::span<const bvh::BuildInput> inputs) {
  std::vector<uint64_t> addresses;
  for (std::unique_ptr<Memory>& structure : valueOf(buildStructures(*device_, inputs)))
    addresses.push_back(structures_.emplace_back(std::move(structure))->address());
  return addresses;
}

abi::StructureDescriptor Rig::build(const Scene& scene) {
  std::vector<bvh::BuildInput> inputs;
  for (const Mesh& mesh : scene.meshes) {
    std::span geometries = inputs.emplace_back(inputOf(mesh)).geometries;
    for (size_t i = 0; i < mesh.size(); ++i) {
      if (auto* triangles = std::get_if<bvh::Triangles>(&geometries[i].data)) {
        triangles->vertices = uploadInput(*this, mesh[i].vertices);
        triangles->indices = uploadInput(*this, mesh[i].indices);
      } else {
        geometries[i].data = bvh::Boxes{uploadInput(*this, mesh[i].boxes)};
      }
    }
  }
  std::vector<uint64_t> bottoms = buildAll(inputs);
  std::vector<bvh::Instance> instances = placeInstances(scene, [&](uint32_t mesh) { return bottoms[mesh]; });
  bvh::BuildInput top = inputOf(instances);
  top.geometries[0].data = bvh::Instances{uploadInput(*this, instances)};
  return {buildAll({&top, 1})[0]};
}

// Each binding has a table of its own.
RootSignature Rig::root() const {
  RootSignature signature{.words = kPushWords, .constantWords = kPushWords};
  for (const auto& [number, binding] : bindings_) {
    signature.bindings.push_back({.binding = number,
                                  .count = static_cast<uint32_t>(binding.descriptors.size() / binding.stride),
                                  .tableWord = signature.words,
                                  .stride = binding.stride,
                                  .samplerOffset = binding.samplerOffset,
                                  .isPushable = true});
    signature.words += 2;
  }
  return signature;
}

std::unique_ptr<Pipeline> Rig::compile(const Spirv& compute,
                                       const std::map<uint32_t, uint64_t>& specialization) {
  ShaderGroup group{
      valueOf(compileShader(*device_, root(), {.code = compute, .specialization = specialization}))};
  return valueOf(device_->link({&group, 1}));
}

std::vector<uint32_t> Rig::rootWords() const {
  std::vector<uint32_t> words(pushed_.begin(), pushed_.end());
  for (const auto& [number, binding] : bindings_) {
    uint64_t table = addressOf(binding.descriptors.data());
    words.insert(words.end(), {static_cast<uint32_t>(table), static_cast<uint32_t>(table >> 32)});
  }
  return words;
}

Status Rig::tryLaunch(const Pipeline& pipeline, Launch launch) {
  const std::vector<uint32_t> words = rootWords();
  launch.rootWords = words;
  Status status = device_->launch(pipeline, launch);
  if (status) status = device_->finish();
  checkGuards();
  return status;
}

}  // namespace rl::test
