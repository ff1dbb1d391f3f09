// What the workers of one launch have in common.
#pragma once

#include "cpu/scheduler/program.h"
#include "cpu/scheduler/supply.h"
#include "cpu/traversal/traversal.h"
#include "support/pages.h"

namespace rl::cpu {

// A worker's memory holds its invocations, then its workgroups' memory, then its queues.
struct WorkerPlan {
  uint32_t invocations;
  uint32_t stride;
  uint32_t stackStart;  // offsets within an invocation
  uint32_t stackEnd;
  uint32_t workgroups;  // 0 if invocations share nothing
  uint32_t workgroupStride;
  uint32_t queues;
  uint32_t queueStride;

  uint64_t workgroupStart() const { return uint64_t(invocations) * stride; }
  uint64_t queueStart() const { return workgroupStart() + uint64_t(workgroups) * workgroupStride; }
  uint64_t memorySize() const { return queueStart() + uint64_t(queues) * queueStride + abi::kReadAhead; }
};

WorkerPlan planWorkers(const Program& program, uint32_t stackSize);
Result<Pages> mapWorkerMemory(size_t size);

struct LaunchState {
  const Program& program;
  abi::DispatchGlobals globals;  // shaders get theirs from ShaderGlobals
  std::span<const uint32_t> rootWords;
  Traverser traverse;
  WorkerPlan plan;
  Supply supply;
  Extent end;              // invocations at or past this ID do not run
  Extent origin{};         // the ID at which group 0 starts
  abi::Workgroup block{};  // its memory is the block of a vertex or fragment shader
};

// Invocations, frames and slots are named by their offset in a worker's memory.
struct WorkerMemory {
  std::byte* base;

  template <class T = abi::Invocation>
  T& at(uint32_t offset) const {
    return *reinterpret_cast<T*>(base + offset);
  }
};

// An invocation, and where it goes on.
struct Task {
  uint32_t invocation;
  uint32_t site;
};

}  // namespace rl::cpu
