// What the host tells a kernel: a plan when it is linked, and parameters when it is launched.
#pragma once

#include "abi/tracing.h"

namespace rl::cuda {

constexpr uint32_t kWarpSize = 32;

// Frames start at multiples of the widest access.
constexpr uint32_t kFrameAlignment = 16;

// Sites are numbered in the order in which a warp runs them. Site 0 is no shader.
struct SiteRange {
  uint32_t first, count;

  bool holds(uint32_t site) const { return site - first < count; }
};

struct SiteSizes {
  uint32_t frame;
  uint32_t payload;  // what an entry touches, or the most that the traces and calls which return here pass
};

// Constants of one kernel. It consists of words alone.
struct Plan {
  SiteRange entries[kStageCount];
  SiteRange resumptions;  // where a trace, a call or a traversal returns
  uint32_t vacantSite;    // of a thread that needs a new invocation
  uint32_t yields;        // whether any shader does
  uint32_t workgroupSize[3];
  uint32_t blockSize;
  uint32_t hasLocalStack;  // otherwise Parameters::stacks
  uint32_t regroups;       // only without a local stack
};

// What an invocation takes with it to another thread, through shared memory.
constexpr uint32_t kExchangedWords = 25;

constexpr uint32_t sharedBytesToRegroup(uint32_t blockSize) {
  return (kWarpSize + kExchangedWords * blockSize) * sizeof(uint32_t);
}

// One for each GPU, in its memory.
struct LaunchCounters {
  uint32_t nextTile;
  uint32_t hasFault;
};

struct FaultReport {
  abi::Fault fault;
  abi::DispatchGlobals globals;
};

// Persistent threads take their invocations a warp's worth at a time, in tiles.
struct Tiling {
  uint32_t first[3], size[3];  // in invocations
  uint32_t widthBits;          // of a tile
  uint32_t columns, rows, count;
};

constexpr uint32_t kMostTiles = 1u << 31;

// The root signature's words follow.
struct Parameters {
  Tiling tiling;
  abi::RecordTable tables[kStageCount];
  uint64_t counters;
  uint64_t report;
  uint64_t stacks;  // a row of `stackStride` bytes for each thread
  uint64_t stackStride;
  abi::DispatchGlobals globals;
};

}  // namespace rl::cuda
