// Acceleration structures. A build copies what it needs, so its input may go once it returns.
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

#include "raylathe/device.h"

namespace raylathe {

// Geometry that is not opaque offers each of its hits, once, to an any-hit shader or to a query's loop.
struct Triangles {
  std::span<const float> vertices = {};    // x, y and z of each
  std::span<const uint32_t> indices = {};  // three for each triangle; without any, vertices go by threes
  uint32_t stride = 3;                     // floats from one vertex to the next
  // For motion blur: where `vertices` are at time 1, having moved in straight lines since time 0.
  std::span<const float> endVertices = {};
  bool opaque = true;
};

struct Boxes {
  std::span<const float> bounds = {};  // six for each box: the lower corner, then the upper one
  bool opaque = true;
};

// A bottom level holds only triangles or only boxes. A hit's geometry index is a position in this list.
using Geometries = std::vector<std::variant<Triangles, Boxes>>;

struct BuildOptions {
  bool refittable = false;
  // OpenCL kernels need a second copy of the vertices. Turning this off saves that, and they refuse the
  // level.
  bool servesKernels = true;
};

class RAYLATHE_API BottomLevel : public Handle<struct BottomLevelState> {
 public:
  using Handle::Handle;

  static Result<BottomLevel> build(const Device& device, const Geometries& geometries,
                                   const BuildOptions& options = {});

  // Faster than building many small ones in turn.
  static Result<std::vector<BottomLevel>> buildAll(const Device& device, std::span<const Geometries> models,
                                                   const BuildOptions& options = {});

  // Follows vertices or boxes that have moved. All else must be as in the build, even which of them are
  // hidden by an x of NaN. A top level that holds this one is then refused by launches until it has been
  // refitted too.
  Status refit(const Geometries& geometries);

  // For a kernel's data: only OpenCL can trace a bottom level directly. It does not keep the structure alive.
  uint64_t address() const;
};

struct Instance {
  enum class Opacity { OfGeometry, Opaque, NotOpaque };

  BottomLevel model;
  std::array<float, 12> transform{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};  // to world space, by rows
  uint32_t customIndex = 0;                                             // below 2^24
  uint32_t firstHitGroup = 0;                                           // likewise
  uint8_t mask = 0xff;
  Opacity opacity = Opacity::OfGeometry;
  bool flipsFacing = false;
  bool disablesFaceCulling = false;
};

// What rays are traced through.
class RAYLATHE_API TopLevel : public Handle<struct TopLevelState> {
 public:
  using Handle::Handle;

  static Result<TopLevel> build(const Device& device, const std::vector<Instance>& instances);

  // Takes as many instances as the build did. Anything about them may have changed.
  Status refit(const std::vector<Instance>& instances);

  // For a shader's data. It does not keep the structure alive.
  uint64_t address() const;
};

}  // namespace raylathe
