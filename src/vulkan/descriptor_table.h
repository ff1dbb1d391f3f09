#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "device/device.h"
#include "support/pages.h"
#include "vulkan/lifetime.h"

namespace rl::vulkan {

// Descriptors that the host writes and shaders read; null ones at first. A large table costs the host memory
// only where it is written. A discrete device reads a mirror in its own memory.
class DescriptorTable {
 public:
  // In checking mode, what a descriptor names.
  struct Subject {
    Lifetime::Watch lifetime;  // null if it names nothing
    bool isImage = false;
  };

  explicit DescriptorTable(size_t size);

  size_t size() const { return size_; }
  const std::byte* data() const { return data_; }

  // Calls `write` with the address of the bytes, which it may change.
  template <class Write>
  void edit(size_t offset, size_t size, Write write) {
    std::scoped_lock lock(mutex_);
    write(data_ + offset);
    markStale(offset, size);
  }

  // Called within `edit`. Once the subject is gone, `publish` marks the descriptor as abi::kDestroyed.
  void setSubject(size_t offset, Subject subject);
  Subject subjectAt(size_t offset);

  // Makes the descriptor at `offset` describe the `size` bytes that follow it, wherever the table is read.
  void addInlineBlock(size_t offset, uint32_t size);

  // The address at which work that is queued next finds the table as it is now.
  Result<uint64_t> publish(Device& device);

 private:
  void markStale(size_t offset, size_t size);
  void markDestroyed();
  void locateInlineBlock(size_t offset, uint32_t size, uint64_t table);

  size_t size_;
  std::vector<std::byte> small_;
  Pages large_;
  std::byte* data_;
  std::vector<std::pair<size_t, uint32_t>> inlineBlocks_;

  // A queue may publish while the application writes descriptors that are not in use.
  std::mutex mutex_;
  std::unique_ptr<Memory> mirror_;
  size_t staleBegin_ = SIZE_MAX, staleEnd_ = 0;
  std::map<size_t, Subject> subjects_;  // by offset
  std::atomic<bool> hasSubjects_ = false;
  uint64_t endingsSeen_ = 0;
};

}  // namespace rl::vulkan
