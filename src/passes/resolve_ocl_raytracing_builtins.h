// Replaces calls to the __builtin_IB_intel_* functions, over which OpenCL's ray queries are written, by
// variables and rl.query.* operations.
//
// Each call that makes a query object or globals gets a variable of its function, so inline whatever returns
// one first.
#pragma once

#include <llvm/IR/PassManager.h>

namespace rl::passes {

// The levels that a function's queries need; abi::opencl::kDefaultLevels when absent. With more, each level
// has a traversal slot of its own.
constexpr const char* kBvhLevels = "rl.bvh-levels";

// Results: an attribute of the functions that may run a query, and a module flag.
constexpr const char* kHasSyncRtCalls = "hasSyncRTCalls";
constexpr const char* kRayQueryAllocSize = "RayQueryAllocSizeInBytes";

bool isRaytracingBuiltin(const llvm::Function& function);

struct ResolveOclRaytracingBuiltinsPass : llvm::PassInfoMixin<ResolveOclRaytracingBuiltinsPass> {
  // Raylathe's devices trace rays, and have no cache to control. Only raylathe-opt asks for the others.
  enum class Platform { WithoutRayTracing, WithRayTracing, WithCacheControl };
  Platform platform = Platform::WithRayTracing;

  // Takes nothing, `no-ray-tracing` or `cache-control`.
  static llvm::Expected<ResolveOclRaytracingBuiltinsPass> parse(llvm::StringRef parameters);

  llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& analyses) const;
};

}  // namespace rl::passes
