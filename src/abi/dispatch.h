// What every invocation of a launch can read.
#pragma once

#include <stdint.h>

namespace rl::abi {

// Generated code may read, and then ignore, this many bytes past any word that it loads.
constexpr uint32_t kReadAhead = 32;

// The largest single access through a buffer descriptor, and the size of the two pages that stand in for a
// buffer when an access is out of bounds.
constexpr uint32_t kSparePageSize = 4096;

constexpr uint32_t kMaxRecursionDepth = 31;
constexpr uint32_t kMaxHitAttributeSize = 32;

struct ShaderTable {
  uint64_t address;
  uint64_t size;
  uint64_t stride;
};

// The words of the global root signature follow this header.
struct DispatchGlobals {
  uint32_t size[3];  // workgroups of a dispatch, or invocations of a ray launch
  uint32_t maxRecursionDepth;
  uint64_t zeroPage;     // never written; also serves as a null descriptor of any kind
  uint64_t discardPage;  // never read
  ShaderTable rayGeneration;
  ShaderTable miss;
  ShaderTable hit;
  ShaderTable callable;
  uint32_t stackSize;  // bytes of software stack for each invocation
  uint32_t skipFlags;  // the pipeline's kRaySkipTriangles and kRaySkipProcedural
  uint64_t host;       // the thread's abi::Host, if a shader calls it
};
static_assert(sizeof(DispatchGlobals) % 8 == 0);

// A shader record is an identifier of this size and then the local root signature's data.
constexpr uint32_t kShaderIdentifierSize = 32;

}  // namespace rl::abi
