#include "debug/live_objects.h"

#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

#include "abi/bvh.h"
#include "debug/shortage.h"

namespace rl::debug {
namespace {

uint64_t endOf(MemoryRange range) { return range.address + range.size; }

std::span<const abi::InstanceRecord> instancesOf(uint64_t structure) {
  const auto* header = reinterpret_cast<const abi::StructureHeader*>(structure);
  if (header->leafKind != abi::kChildInstance) return {};
  return {reinterpret_cast<const abi::InstanceRecord*>(header + 1), header->primitiveCount};
}

}  // namespace

void BufferMap::add(MemoryRange buffer) {
  if (buffers_.empty() || endOf(buffer) > endOf(buffers_.back())) buffers_.push_back(buffer);
}

std::optional<MemoryRange> BufferMap::before(uint64_t address) const {
  auto next = std::ranges::upper_bound(buffers_, address, {}, &MemoryRange::address);
  return next == buffers_.begin() ? std::nullopt : std::optional(*--next);
}

std::optional<MemoryRange> BufferMap::find(MemoryRange access) const {
  std::optional<MemoryRange> buffer = before(access.address);
  bool holds =
      buffer && access.size <= buffer->size && access.address - buffer->address <= buffer->size - access.size;
  return holds ? buffer : std::nullopt;
}

LiveObjects::Life LiveObjects::addBuffer(MemoryRange buffer) {
  std::unique_lock lock(mutex_);
  const std::pair key{buffer.address, ++serial_};
  buffers_[key] = buffer.size;
  bufferMap_.reset();
  lock.unlock();  // a Life that cannot be allocated ends at once
  return Life(nullptr, [this, key](void*) {
    std::scoped_lock later(mutex_);
    buffers_.erase(key);
    bufferMap_.reset();
  });
}

std::shared_ptr<const BufferMap> LiveObjects::buffers() {
  return whileLocked(mutex_, [&] {
    if (bufferMap_) return bufferMap_;
    auto map = std::make_shared<BufferMap>();
    for (auto [key, size] : buffers_) map->add({key.first, size});
    return bufferMap_ = map;
  });
}

LiveObjects::Life LiveObjects::addStructure(uint64_t address) {
  std::unique_lock lock(mutex_);
  Structure& structure = structures_[address];
  if (structure.handles++ == 0) structure.state = State::Unbuilt;
  lock.unlock();  // as in addBuffer
  return Life(nullptr, [this, &structure](void*) {
    std::scoped_lock later(mutex_);
    if (--structure.handles == 0) structure.state = State::Destroyed;
    ++era_;
  });
}

void LiveObjects::noteBuilt(uint64_t address) {
  whileLocked(mutex_, [&] {
    structures_[address].state = State::Built;
    return ++era_;
  });
}

void LiveObjects::clear(MemoryRange memory) {
  std::scoped_lock lock(mutex_);
  buffers_.erase(buffers_.lower_bound({memory.address, 0}), buffers_.lower_bound({endOf(memory), 0}));
  bufferMap_.reset();
  for (auto next = structures_.lower_bound(memory.address);
       next != structures_.end() && next->first < endOf(memory); ++next) {
    next->second.state = State::Destroyed;
    ++era_;
  }
}

std::string LiveObjects::faultOf(uint64_t address) const {
  auto found = structures_.find(address);
  if (found == structures_.end()) return "does not exist";
  if (found->second.state == State::Built) return "";
  return found->second.state == State::Unbuilt ? "was never built" : "was destroyed";
}

std::string LiveObjects::faultOfStructure(uint64_t address) {
  return whileLocked(mutex_, [&] { return faultOf(address); });
}

std::string LiveObjects::faultOfScene(uint64_t address) {
  return whileLocked(mutex_, [&] { return faultWithin(address); });
}

std::string LiveObjects::faultWithin(uint64_t address) {
  if (std::string fault = faultOf(address); !fault.empty()) return fault;
  Structure& structure = structures_[address];
  if (structure.soundInEra == era_) return "";
  for (const abi::InstanceRecord& instance : instancesOf(address))
    if (std::string fault = instance.bottom ? faultOf(instance.bottom) : ""; !fault.empty())
      return llvm::formatv("has an instance, number {0}, whose bottom level {1}", instance.info.index, fault);
  structure.soundInEra = era_;
  return "";
}

}  // namespace rl::debug
