#include "vulkan/descriptor_table.h"

#include <cstring>
#include <new>

#include "abi/check_marks.h"
#include "abi/descriptors.h"
#include "abi/image.h"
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

void DescriptorTable::setSubject(size_t offset, Subject subject) {
  subjects_.erase(offset);
  if (!subject.lifetime) return;
  if (subject.lifetime->hasEnded()) endingsSeen_ = UINT64_MAX;
  subjects_.emplace(offset, std::move(subject));
  hasSubjects_ = true;
}

DescriptorTable::Subject DescriptorTable::subjectAt(size_t offset) {
  if (!hasSubjects_) return {};
  std::scoped_lock lock(mutex_);
  auto found = subjects_.find(offset);
  return found == subjects_.end() ? Subject() : found->second;
}

void DescriptorTable::markDestroyed() {
  constexpr abi::BufferDescriptor kBuffer{.address = abi::kDestroyed};
  constexpr abi::ImageDescriptor kImage{.layerPitch = abi::kDestroyed};
  std::scoped_lock lock(mutex_);
  if (subjects_.empty()) return;
  const uint64_t endings = subjects_.begin()->second.lifetime->endings;
  if (std::exchange(endingsSeen_, endings) == endings) return;
  for (const auto& [offset, subject] : subjects_) {
    if (!subject.lifetime->hasEnded()) continue;
    if (subject.isImage)
      std::memcpy(data_ + offset, &kImage, sizeof kImage);
    else
      std::memcpy(data_ + offset, &kBuffer, sizeof kBuffer);
  }
}

Result<uint64_t> DescriptorTable::publish(Device& device) {
  if (hasSubjects_) markDestroyed();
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
