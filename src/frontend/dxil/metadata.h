// What a module's dx.* metadata says of its shaders and resources.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <vector>

#include "frontend/dxil/binder.h"
#include "frontend/dxil/bitcode.h"
#include "ir/interface.h"
#include "ir/subgroup_sizes.h"

namespace rl::dxil {

struct EntryPoint {
  std::string name;  // mangled in a library
  llvm::Function* function = nullptr;
  std::string_view kind;       // such as "pixel"
  std::optional<Stage> stage;  // none for a kind that is not supported
  std::array<uint32_t, 3> workgroupSize{1, 1, 1};
  std::optional<ir::SubgroupSizes> waveSizes;
  uint32_t payloadSize = 0;  // or that of callable data
  uint32_t attributeSize = 0;
};

struct DeclaredResource {
  Declaration declaration;
  uint32_t id = 0;  // within its class
  Symbol symbol;
};

struct Metadata {
  uint32_t minorModel = 0;
  // Otherwise 16-bit types stand for `min16float` and its kin, and take 32 bits in buffers.
  bool hasNative16Bits = false;
  std::vector<EntryPoint> entryPoints;
  std::vector<DeclaredResource> resources;
};

// Refuses a shader model that is not supported.
Result<Metadata> readMetadata(const llvm::Module& module);

// `name` for "\1?name@@YAXXZ".
std::string_view plainName(std::string_view name);

// Refuses the values that Shape lacks.
Shape shapeNumbered(uint32_t number);

}  // namespace rl::dxil
