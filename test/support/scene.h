// Scenes for tests, and their acceleration structures.
#pragma once

#include <array>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "bvh/build.h"
#include "support/align.h"

namespace rl::test {

using Point = std::array<float, 3>;
using Transform = std::array<float, 12>;  // three rows of four

constexpr Transform translation(float x, float y, float z) { return {1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z}; }

// Either indexed triangles or boxes.
struct Part {
  std::vector<Point> vertices;
  std::vector<uint32_t> indices;
  std::vector<std::array<Point, 2>> boxes;
  uint32_t flags = abi::kGeometryOpaque;

  void addTriangle(const Point& a, const Point& b, const Point& c) {
    for (const Point& corner : {a, b, c}) {
      indices.push_back(vertices.size());
      vertices.push_back(corner);
    }
  }
};

using Mesh = std::vector<Part>;

constexpr uint32_t kNoMesh = ~0u;

struct Placement {
  uint32_t mesh = 0;
  Transform transform = translation(0, 0, 0);
  uint32_t flags = 0;
  uint32_t mask = 0xff;
  uint32_t customIndex = 0;
  uint32_t tableOffset = 0;
};

struct Scene {
  std::vector<Mesh> meshes;
  std::vector<Placement> instances{Placement{}};
};

inline void require(const Status& status) {
  if (!status) throw std::runtime_error(status.error().message);
}

// Aligned bytes that start out as `filling`, and can tell whether anything wrote just past them.
class GuardedMemory {
 public:
  explicit GuardedMemory(size_t size = 0, uint8_t filling = 0xcd)
      : blocks_(divideUp(size, sizeof(Block)) + 1), size_(size), filling_(filling) {
    std::memset(blocks_.data(), filling, blocks_.size() * sizeof(Block));
  }

  std::byte* data() { return blocks_.front().bytes; }
  const std::byte* data() const { return blocks_.front().bytes; }
  std::span<std::byte> bytes() { return {data(), size_}; }
  uint64_t address() const { return reinterpret_cast<uint64_t>(data()); }

  void checkGuard() const {
    for (size_t i = size_; i < blocks_.size() * sizeof(Block); ++i)
      if (data()[i] != std::byte{filling_}) throw std::runtime_error("memory was written past its end");
  }

 private:
  struct alignas(bvh::kStorageAlignment) Block {
    std::byte bytes[bvh::kStorageAlignment];
  };

  std::vector<Block> blocks_;
  size_t size_;
  uint8_t filling_;
};

// Builds in exactly the memory that sizesOf asks for.
inline GuardedMemory buildStructure(const bvh::BuildInput& input, WorkerPool& pool, uint8_t filling = 0xcd) {
  bvh::Sizes sizes = bvh::sizesOf(input);
  GuardedMemory storage(sizes.storage, filling), scratch(sizes.buildScratch + 1, filling);
  require(bvh::build(input, storage.bytes(), scratch.bytes().subspan(1), pool));
  storage.checkGuard();
  scratch.checkGuard();
  return storage;
}

inline void updateStructure(const bvh::BuildInput& input, const GuardedMemory& source,
                            GuardedMemory& destination, WorkerPool& pool) {
  GuardedMemory scratch(bvh::sizesOf(input).updateScratch + 1);
  require(bvh::update(input, source.data(), destination.bytes(), scratch.bytes().subspan(1), pool));
  destination.checkGuard();
  scratch.checkGuard();
}

// Points into `mesh`.
inline bvh::BuildInput inputOf(const Mesh& mesh, uint32_t flags = 0) {
  bvh::BuildInput input{.flags = flags};
  for (const Part& part : mesh) {
    bvh::Triangles triangles{.vertices = part.vertices.data(),
                             .indices = part.indices.data(),
                             .indexType = bvh::IndexType::Uint32};
    if (part.boxes.empty())
      input.geometries.push_back({triangles, uint32_t(part.indices.size() / 3), part.flags});
    else
      input.geometries.push_back({bvh::Boxes{part.boxes.data()}, uint32_t(part.boxes.size()), part.flags});
  }
  return input;
}

// Points into `instances`.
inline bvh::BuildInput inputOf(const std::vector<bvh::Instance>& instances, uint32_t flags = 0) {
  return {bvh::Level::Top, {{bvh::Instances{instances.data()}, uint32_t(instances.size())}}, flags};
}

inline std::vector<bvh::Instance> placeInstances(const Scene& scene,
                                                 const std::function<uint64_t(uint32_t mesh)>& addressOf) {
  std::vector<bvh::Instance> instances;
  for (const Placement& p : scene.instances) {
    instances.push_back(
        {{}, p.customIndex, p.mask, p.tableOffset, p.flags, p.mesh == kNoMesh ? 0 : addressOf(p.mesh)});
    std::memcpy(instances.back().transform, p.transform.data(), sizeof p.transform);
  }
  return instances;
}

struct BuiltScene {
  explicit BuiltScene(const Scene& scene, uint32_t buildFlags = 0) : flags(buildFlags) {
    WorkerPool pool(2);
    for (const Mesh& mesh : scene.meshes) bottoms.push_back(buildStructure(inputOf(mesh, flags), pool));
    top = buildStructure(inputOf(instancesOf(scene), flags), pool);
  }

  void update(const Scene& scene) {
    WorkerPool pool(2);
    for (size_t i = 0; i < bottoms.size(); ++i)
      updateStructure(inputOf(scene.meshes[i], flags), bottoms[i], bottoms[i], pool);
    updateStructure(inputOf(instancesOf(scene), flags), top, top, pool);
  }

  std::vector<bvh::Instance> instancesOf(const Scene& scene) const {
    return placeInstances(scene, [&](uint32_t mesh) { return bottoms[mesh].address(); });
  }

  // What a shader traces against.
  uint64_t address() const { return top.address(); }

  uint32_t flags;
  std::vector<GuardedMemory> bottoms;
  GuardedMemory top;
};

}  // namespace rl::test
