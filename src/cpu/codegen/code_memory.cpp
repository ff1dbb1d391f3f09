#include "cpu/codegen/code_memory.h"

#include <llvm/ExecutionEngine/JITLink/JITLink.h>
#include <llvm/Support/Process.h>

using namespace llvm;
using namespace llvm::jitlink;

namespace rl::cpu {
namespace {

using sys::Memory;

struct Segments : JITLinkMemoryManager::InFlightAlloc {
  void abandon(OnAbandonedFunction done) override { done(Error::success()); }

  void finalize(OnFinalizedFunction done) override {
    for (auto [block, rights] : blocks)
      if (std::error_code error = Memory::protectMappedMemory(block, rights))
        return done(errorCodeToError(error));
    done(JITLinkMemoryManager::FinalizedAlloc());  // stands for nothing, as there is nothing to give back
  }

  std::vector<std::pair<sys::MemoryBlock, unsigned>> blocks;
};

}  // namespace

void CodeMemory::allocate(const JITLinkDylib*, LinkGraph& graph, OnAllocatedFunction done) {
  const uint64_t pageSize = sys::Process::getPageSizeEstimate();
  BasicLayout layout(graph);
  auto sizes = layout.getContiguousPageBasedLayoutSizes(pageSize);
  if (!sizes) return done(sizes.takeError());
  std::error_code error;
  pages_ = sys::OwningMemoryBlock(
      Memory::allocateMappedMemory(sizes->total(), nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
  if (error) return done(errorCodeToError(error));

  auto segments = std::make_unique<Segments>();
  auto* next = static_cast<char*>(pages_.base());
  for (auto& [group, segment] : layout.segments()) {
    const uint64_t size = alignTo(segment.ContentSize + segment.ZeroFillSize, pageSize);
    segment.WorkingMem = next;
    segment.Addr = orc::ExecutorAddr::fromPtr(next);
    segments->blocks.emplace_back(sys::MemoryBlock(next, size),
                                  orc::toSysMemoryProtectionFlags(group.getMemProt()));
    next += size;
  }
  if (Error failure = layout.apply()) return done(std::move(failure));
  done(std::move(segments));
}

void CodeMemory::deallocate(std::vector<FinalizedAlloc>, OnDeallocatedFunction done) {
  done(Error::success());
}

}  // namespace rl::cpu
