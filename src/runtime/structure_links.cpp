#include "runtime/structure_links.h"

#include <algorithm>
#include <map>

#include "abi/gpu_bvh.h"
#include "abi/structure_links.h"
#include "bvh/vertices.h"
#include "runtime/structures.h"

namespace rl {
namespace {

using abi::StructureLinks;
using abi::TriangleCorners;

static_assert(offsetof(abi::StructureHeader, upper[3]) <= abi::kStructureLinksOffset);
static_assert(offsetof(abi::gpu::Header, upper[3]) <= abi::kStructureLinksOffset);

struct TriangleTables {
  std::vector<uint32_t> firstTriangles;
  std::vector<TriangleCorners> corners, motions;
};

size_t sizeOf(bvh::VertexFormat format) {
  using enum bvh::ComponentType;
  if (format.type == Unorm10) return sizeof(uint32_t);
  size_t component = format.type == Float64 ? 8 : format.type == Float32 ? 4 : 2;
  if (format.type == Snorm8 || format.type == Unorm8) component = 1;
  return component * std::min(format.components, 3u);
}

bool moves(const bvh::Geometry& geometry) { return std::get<bvh::Triangles>(geometry.data).endVertices; }

// Corners move along straight lines, so their ends bound them.
bvh::Box sweptBox(const TriangleCorners& corners, const TriangleCorners& motions) {
  bvh::Box box;
  for (uint32_t corner = 0; corner < 3; ++corner) {
    bvh::Float4 start = bvh::loadXyz(corners.of[corner]), end = start + bvh::loadXyz(motions.of[corner]);
    if (__builtin_reduce_or(end != end)) return {bvh::kNan, bvh::kNan};  // inactive
    box.add(start);
    box.add(end);
  }
  return box;
}

class Linker {
 public:
  explicit Linker(Device& device) : device_(device) {}

  Result<LinkedMemory> link(const bvh::BuildInput& input, uint64_t structure) {
    StructureLinks links{};
    if (input.level == bvh::Level::Top) {
      links.swept = RL_TRY(sweepTop(input));
    } else {
      if (!input.geometries.empty() && std::holds_alternative<bvh::Triangles>(input.geometries[0].data))
        links = RL_TRY(linkTriangles(input));
      links.wrapper = RL_TRY(wrap(structure));
    }
    RL_TRY(write(links, structure));
    return std::move(kept_);
  }

 private:
  // --- The device's memory.

  template <class T>
  Result<std::vector<T>> download(const void* from, size_t count) {
    std::vector<T> values(count);
    RL_TRY(device_.transfers().download(std::as_writable_bytes(std::span(values)),
                                        reinterpret_cast<uint64_t>(from)));
    return values;
  }

  template <class T>
  Result<uint64_t> upload(const std::vector<T>& values, LinkedMemory& owner) {
    if (values.empty()) return uint64_t{0};
    owner.push_back(RL_TRY(device_.allocate(values.size() * sizeof(T) + abi::kReadAhead, MemoryKind::Local)));
    RL_TRY(device_.transfers().upload(owner.back()->address(), std::as_bytes(std::span(values))));
    return owner.back()->address();
  }

  Status write(const StructureLinks& links, uint64_t structure) {
    return device_.transfers().upload(structure + abi::kStructureLinksOffset,
                                      std::as_bytes(std::span(&links, 1)));
  }

  Result<uint64_t> build(const bvh::BuildInput& input) {
    kept_.push_back(std::move(RL_TRY(buildStructures(device_, {&input, 1})).front()));
    return kept_.back()->address();
  }

  // --- Top levels.

  Result<uint64_t> buildTop(const std::vector<bvh::Instance>& instances, uint32_t flags) {
    const auto* data = reinterpret_cast<const void*>(RL_TRY(upload(instances, inputs_)));
    return build({bvh::Level::Top, {{bvh::Instances{data}, uint32_t(instances.size())}}, flags});
  }

  Result<uint64_t> wrap(uint64_t bottom) {
    return buildTop({{.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, .mask = 0xff, .reference = bottom}},
                    0);
  }

  // Their references are addresses.
  Result<std::vector<bvh::Instance>> readInstances(const bvh::Geometry& geometry) {
    const auto& source = std::get<bvh::Instances>(geometry.data);
    std::vector<bvh::Instance> instances;
    if (source.arrayOfPointers) {
      for (const void* address : RL_TRY(download<const void*>(source.data, geometry.count)))
        instances.push_back(RL_TRY(download<bvh::Instance>(address, 1)).front());
    } else {
      instances = RL_TRY(download<bvh::Instance>(source.data, geometry.count));
    }
    for (bvh::Instance& instance : instances)
      if (instance.reference && source.resolve) instance.reference = source.resolve(instance.reference);
    return instances;
  }

  Result<uint64_t> sweepTop(const bvh::BuildInput& input) {
    if (input.geometries.empty() || input.geometries[0].count == 0) return uint64_t{0};
    std::vector<bvh::Instance> instances = RL_TRY(readInstances(input.geometries[0]));
    std::map<uint64_t, uint64_t> sweptOf{{0, 0}};
    bool anyMoves = false;
    for (bvh::Instance& instance : instances) {
      auto [swept, isNew] = sweptOf.try_emplace(instance.reference);
      const auto* links = reinterpret_cast<const void*>(instance.reference + abi::kStructureLinksOffset);
      if (isNew) swept->second = RL_TRY(download<StructureLinks>(links, 1)).front().swept;
      if (!swept->second) continue;
      instance.reference = swept->second;
      anyMoves = true;
    }
    return anyMoves ? buildTop(instances, input.flags) : uint64_t{0};
  }

  // --- Triangles.

  // Three for each triangle, counted from the geometry's first vertex.
  Result<std::vector<uint32_t>> readIndices(bvh::Triangles triangles, uint32_t count) {
    std::vector<uint32_t> indices(size_t{3} * count);
    std::vector<std::byte> stored;
    if (triangles.indexType != bvh::IndexType::None) {
      size_t width = triangles.indexType == bvh::IndexType::Uint16 ? 2 : 4;
      stored = RL_TRY(download<std::byte>(triangles.indices, indices.size() * width));
      triangles.indices = stored.data();
    }
    for (size_t i = 0; i < indices.size(); ++i) indices[i] = bvh::vertexIndex(triangles, i / 3, i % 3);
    return indices;
  }

  Status readCorners(bvh::Triangles triangles, const void* vertices, std::span<const uint32_t> indices,
                     TriangleCorners* corners) {
    auto [lowest, highest] = std::ranges::minmax(indices);
    std::vector<std::byte> stored = RL_TRY(download<std::byte>(
        bvh::bytesAt(vertices, (size_t{triangles.firstVertex} + lowest) * triangles.stride),
        (highest - lowest) * triangles.stride + sizeOf(triangles.format)));
    std::vector<float> transform;
    if (triangles.transform) {
      transform = RL_TRY(download<float>(triangles.transform, 12));
      triangles.transform = transform.data();
    }
    triangles.vertices = stored.data();
    triangles.firstVertex = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      bvh::Float4 vertex = bvh::vertexAt(triangles, indices[i] - lowest);
      for (uint32_t axis = 0; axis < 3; ++axis) corners[i / 3].of[i % 3][axis] = vertex[axis];
    }
    return {};
  }

  Status append(const bvh::Geometry& geometry, bool withMotions, TriangleTables& tables) {
    const auto& triangles = std::get<bvh::Triangles>(geometry.data);
    size_t first = tables.firstTriangles.emplace_back(tables.corners.size());
    if (geometry.count == 0) return {};
    tables.corners.resize(first + geometry.count);
    tables.motions.resize(withMotions ? tables.corners.size() : 0);
    std::vector<uint32_t> indices = RL_TRY(readIndices(triangles, geometry.count));
    RL_TRY(readCorners(triangles, triangles.vertices, indices, &tables.corners[first]));
    if (!moves(geometry)) return {};
    RL_TRY(readCorners(triangles, triangles.endVertices, indices, &tables.motions[first]));
    for (size_t triangle = first; triangle < tables.corners.size(); ++triangle)
      for (uint32_t i = 0; i < 9; ++i)
        tables.motions[triangle].of[i / 3][i % 3] -= tables.corners[triangle].of[i / 3][i % 3];
    return {};
  }

  Result<uint64_t> sweepBottom(bvh::BuildInput input, const TriangleTables& tables) {
    std::vector<float> sides;
    for (size_t i = 0; i < tables.corners.size(); ++i) {
      auto [lower, upper] = sweptBox(tables.corners[i], tables.motions[i]);
      sides.insert(sides.end(), {lower.x, lower.y, lower.z, upper.x, upper.y, upper.z});
    }
    uint64_t boxes = RL_TRY(upload(sides, inputs_));
    for (size_t i = 0; i < input.geometries.size(); ++i)
      input.geometries[i].data =
          bvh::Boxes{reinterpret_cast<const void*>(boxes + tables.firstTriangles[i] * bvh::Boxes().stride)};
    return build(input);
  }

  // All but the wrapper.
  Result<StructureLinks> linkTriangles(const bvh::BuildInput& input) {
    TriangleTables tables;
    bool anyMoves = std::ranges::any_of(input.geometries, moves);
    for (const bvh::Geometry& geometry : input.geometries) RL_TRY(append(geometry, anyMoves, tables));
    StructureLinks links{};
    links.firstTriangles = RL_TRY(upload(tables.firstTriangles, kept_));
    links.corners = RL_TRY(upload(tables.corners, kept_));
    links.motions = RL_TRY(upload(tables.motions, kept_));
    if (!links.motions) return links;

    StructureLinks sweptLinks = links;
    links.swept = RL_TRY(sweepBottom(input, tables));
    sweptLinks.wrapper = RL_TRY(wrap(links.swept));
    RL_TRY(write(sweptLinks, links.swept));
    return links;
  }

  Device& device_;
  LinkedMemory kept_;
  LinkedMemory inputs_;  // only builds read these
};

}  // namespace

Result<LinkedMemory> linkStructure(Device& device, const bvh::BuildInput& input, uint64_t structure) {
  return Linker(device).link(input, structure);
}

}  // namespace rl
