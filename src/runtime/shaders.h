// From shader source to a device's code.
#pragma once

#include <atomic>
#include <map>
#include <optional>

#include "device/device.h"
#include "device/target.h"

namespace rl {

struct ShaderSource;

// A front end. A program links only those that it names.
struct Language {
  std::string_view name;
  // Adds one shader to the module. What it adds depends on nothing but the source.
  Result<ShaderInterface> (*read)(const ShaderSource& source, llvm::Module& into);

  std::string_view identity() const { return name; }  // in the key of the cache
};

extern const Language kSpirv;

// Every member goes into the key of the cache, so it must hold content and not name a file.
struct ShaderSource {
  std::span<const uint32_t> code;
  std::string entryPoint;                       // empty for the module's only one
  std::optional<Stage> stage;                   // tells entry points of one name apart
  std::map<uint32_t, uint64_t> specialization;  // the bits of each constant, by its ID
  std::string name;                             // tells the user which shader of a pipeline failed
  const Language* language = &kSpirv;
  std::optional<uint32_t> rayFlags;  // of every ray that can invoke it; see shareRayFlags
  std::string settings;              // any others that the language has, serialised
};

Result<ShaderInterface> reflect(const ShaderSource& source);

// A caller's say in caching, and what came of it.
struct CacheUse {
  cache::Cache* own = nullptr;  // is tried before the device's cache, and filled
  bool mayCompile = true;       // if not, a shader that is in neither cache is an error
  std::atomic<bool> missedOwn = false;
  std::atomic<bool> wasRefused = false;
};

// `anyHit` goes only with an intersection shader, into which it is fused.
Result<std::shared_ptr<const CompiledShader>> compileShader(Device& device, const RootSignature& root,
                                                            const ShaderSource& source,
                                                            const ShaderSource* anyHit = nullptr,
                                                            CacheUse* use = nullptr);

// Takes all the shaders of a pipeline that neither is nor links a library. If all its traces have the same
// flags, tells them to the shaders that ask.
void shareRayFlags(Device& device, std::span<ShaderSource> shaders, CacheUse* use = nullptr);

// Indices of shaders.
struct GroupDescription {
  std::optional<uint32_t> main;  // any shader but those below
  std::optional<uint32_t> anyHit;
  std::optional<uint32_t> intersection;
};

// Compiles in parallel, and once only what several groups share.
Result<std::vector<ShaderGroup>> compileGroups(Device& device, const RootSignature& root,
                                               std::span<const ShaderSource> shaders,
                                               std::span<const GroupDescription> groups,
                                               CacheUse* use = nullptr);

enum class Listing { Ir, Assembly, Statistics };

// Compiles for a target that this machine need not be able to run.
Result<std::string> listShader(Target target, Listing listing, const RootSignature& root,
                               const ShaderSource& source, const ShaderSource* anyHit = nullptr);

}  // namespace rl
