// Memory for one object's code. Unlike LLVM's own manager it frees without allocating, so a program that has
// run out of memory can still destroy its pipelines.
#pragma once

#include <llvm/ExecutionEngine/JITLink/JITLinkMemoryManager.h>
#include <llvm/Support/Memory.h>

namespace rl::cpu {

// Serves one link, and the code lasts as long as this does.
class CodeMemory : public llvm::jitlink::JITLinkMemoryManager {
 public:
  void allocate(const llvm::jitlink::JITLinkDylib*, llvm::jitlink::LinkGraph& graph,
                OnAllocatedFunction done) override;
  void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction done) override;

 private:
  llvm::sys::OwningMemoryBlock pages_;
};

}  // namespace rl::cpu
