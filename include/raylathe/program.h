#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "raylathe/shader.h"

namespace raylathe {

// `data` is what the shader finds in its shader record. A DXIL shader that has data in none of its records
// takes its local root arguments from the launch.
struct ShaderRecord {
  Shader shader;
  Bytes data = {};
};

// It serves boxes if it has an intersection shader, and otherwise triangles.
struct HitGroup {
  std::optional<Shader> closestHit = {};
  std::optional<Shader> anyHit = {};
  std::optional<Shader> intersection = {};
  Bytes data = {};
};

// The lists are the binding tables, and are indexed as in Vulkan. A shader is compiled once, however often
// they hold it.
struct Pipeline {
  ShaderRecord rayGeneration;
  std::vector<ShaderRecord> miss = {};
  std::vector<HitGroup> hitGroups = {};
  std::vector<ShaderRecord> callable = {};
  uint32_t maxRecursionDepth = 31;
  uint32_t stackSize = 0;  // in bytes; needed only where callable shaders nest more than two deep
};

struct ProgramOptions {
  uint32_t unsizedArrayLength = 1024;  // the most resources in an array of no stated length, or in a heap
};

// A grid of one, two or three dimensions.
struct Extent {
  template <std::integral... Sides>
    requires(sizeof...(Sides) >= 1 && sizeof...(Sides) <= 3)
  Extent(Sides... given) : dimensions(sizeof...(Sides)) {
    size_t axis = 0;
    ((sides[axis++] = static_cast<int64_t>(given)), ...);
  }

  uint32_t dimensions;
  std::array<int64_t, 3> sides{1, 1, 1};
};

// The invocations from `begin` and below `end` on each axis.
struct GridPart {
  std::array<uint32_t, 3> begin = {};
  std::array<uint32_t, 3> end = {UINT32_MAX, UINT32_MAX, UINT32_MAX};
};

// These are for kernels.
struct LaunchOptions {
  std::optional<Extent> groupSize = {};  // by default what the kernel requires, or else what runs best
  std::array<uint64_t, 3> offset = {};
  std::function<void(std::string_view)> print = {};  // takes printf's text, in place of standard output
};

// Shaders that have been compiled for a device.
class RAYLATHE_API Program : public Handle<const struct ProgramState> {
 public:
  using Handle::Handle;

  // Takes a compute shader or a kernel. A kernel's machine code depends on its work-group's size, and is made
  // by the first launch with that size.
  static Result<Program> create(const Device& device, const Shader& shader,
                                const ProgramOptions& options = {});
  static Result<Program> create(const Device& device, const Pipeline& pipeline,
                                const ProgramOptions& options = {});

  const std::vector<Parameter>& parameters() const;
  // Whether any of its shaders does.
  bool declares(std::string_view name) const;

  // Runs a grid of invocations; a compute shader gets enough whole workgroups to cover it. An argument that
  // is missing, of the wrong type or for nothing declared is an error that lists the parameters.
  Status launch(const Extent& size, const Arguments& arguments, const LaunchOptions& options = {}) const;

  // Runs only the workgroups that hold a part of the grid, with the IDs and sizes that they have in the
  // whole. Returns the invocations of those workgroups.
  Result<GridPart> launchPart(const Extent& size, const GridPart& part, const Arguments& arguments,
                              const LaunchOptions& options = {}) const;
};

}  // namespace raylathe
