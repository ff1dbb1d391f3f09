// One worker's copies of the dispatch globals, with the root signature's words after them.
//
// A shader's pushed words lie in front of its copy, so one pointer reaches both. A worker gathers them when
// it first runs the shader: one that never runs costs nothing and reads nothing.
#pragma once

#include <memory_resource>

#include "cpu/scheduler/launch_state.h"
#include "debug/watcher.h"

namespace rl::cpu {

class ShaderGlobals {
 public:
  ShaderGlobals(const LaunchState& launch, std::byte* discardPage)
      : launch_(launch), discardPage_(discardPage) {
    if (debug::Session* session = launch.program.debugging()) watcher_.emplace(*session, launch.globals);
  }

  // Takes the calls that these globals lead to. May be null.
  debug::Watcher* watcher() { return watcher_ ? &*watcher_ : nullptr; }

  const abi::DispatchGlobals* of(const Site& site) {
    if (site.pushedBlock == Site::kNothingPushed) return plain_ ? plain_ : plain_ = copy(0);
    if (site.pushedBlock < blocks_.size() && blocks_[site.pushedBlock]) return blocks_[site.pushedBlock];
    return gather(site.pushedBlock);
  }

 private:
  // The default resource allocates inside the C++ library, where a queue cannot wait for memory.
  class Heap : public std::pmr::memory_resource {
    void* do_allocate(size_t size, size_t alignment) override {
      return ::operator new(size, std::align_val_t(alignment));
    }
    void do_deallocate(void* block, size_t, size_t alignment) override {
      ::operator delete(block, std::align_val_t(alignment));
    }
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
  };

  abi::DispatchGlobals* copy(size_t pushedWords);
  const abi::DispatchGlobals* gather(uint32_t block);

  const LaunchState& launch_;
  std::byte* discardPage_;
  std::optional<debug::Watcher> watcher_;
  const abi::DispatchGlobals* plain_ = nullptr;
  std::array<std::byte, 2048> room_;  // so that a small dispatch allocates nothing
  Heap heap_;
  std::pmr::monotonic_buffer_resource memory_{room_.data(), room_.size(), &heap_};
  std::pmr::vector<const abi::DispatchGlobals*> blocks_{&memory_};
};

}  // namespace rl::cpu
