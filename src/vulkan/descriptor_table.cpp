#include "vulkan/descriptor_table.h"

#include <cstring>
#include <new>

#include "abi/descriptors.h"
#include "device/host_transfers.h"

namespace rl::vulkan {

DescriptorTable::DescriptorTable(size_t size) : size_(size) {
  constexpr size_t kLarge = 64 << 10;
  if (size < kLarge)
    small_.resize(size + abi::kReadAhead);
  else if (auto pages = Pages::map(size + abi::kReadAhead))
    large_ = std::move(*pages);
  else
    throw std::bad_alloc();
  data_ = size < kLarge ? small_.data() : large_.data();
}

void DescriptorTable::markStale(size_t offset, size_t size) {
  staleBegin_ = std::min(staleBegin_, offset);
  staleEnd_ = std::max(staleEnd_, offset + size);
}

void DescriptorTable::addInlineBlock(size_t offset, uint32_t size) {
  inlineBlocks_.emplace_back(offset, size);
  locateInlineBlock(offset, size, hostAddress(data_));
}

void DescriptorTable::locateInlineBlock(size_t offset, uint32_t size, uint64_t table) {
  const abi::BufferDescriptor descriptor{table + offset + sizeof descriptor, size};
  std::memcpy(data_ + offset, &descriptor, sizeof descriptor);
  markStale(offset, sizeof descriptor);
}

Result<uint64_t> DescriptorTable::publish(Device& device) {
  if (!device.discrete()) return hostAddress(data_);
  std::scoped_lock lock(mutex_);
  if (!mirror_) {
    mirror_ = RL_TRY(device.allocate(size_, MemoryKind::Local));
    for (auto [offset, size] : inlineBlocks_) locateInlineBlock(offset, size, mirror_->address());
  }
  if (staleBegin_ < staleEnd_)
    RL_TRY(device.transfers().upload(mirror_->address() + staleBegin_,
                                     {data_ + staleBegin_, data_ + staleEnd_}));
  staleBegin_ = SIZE_MAX;
  staleEnd_ = 0;
  return mirror_->address();
}

}  // namespace rl::vulkan
