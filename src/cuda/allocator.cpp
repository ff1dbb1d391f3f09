#include "cuda/allocator.h"

#include <cstring>

#include "abi/dispatch.h"
#include "support/align.h"

namespace rl::cuda {
namespace {

constexpr uint64_t kMaxSpareSize = 256 << 20;

}  // namespace

class Allocator::Block : public Memory {
 public:
  Block(Allocator& allocator, Allocation allocation)
      : allocator_(allocator), allocation_(std::move(allocation)) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() override {
    if (!allocation_.host()) allocator_.keep(std::move(allocation_));
  }

  std::byte* host() const override { return allocation_.host(); }
  uint64_t address() const override { return allocation_.address(); }

 private:
  Allocator& allocator_;
  Allocation allocation_;
};

Result<std::unique_ptr<Memory>> Allocator::allocate(uint64_t size, MemoryKind kind) {
  if (size > INT64_MAX) return makeError(ErrorKind::OutOfMemory, "cannot allocate ", size, " bytes");
  size = alignUp(size + abi::kReadAhead, kMemoryAlignment);
  bool isMapped = kind == MemoryKind::Mapped;
  Allocation allocation = RL_TRY(isMapped ? gpu_.allocateMapped(size) : take(size));
  if (isMapped)
    std::memset(allocation.host(), 0, size);
  else
    RL_TRY(gpu_.fillBytes(allocation.address(), 0, size));
  return std::make_unique<Block>(*this, std::move(allocation));
}

Result<Allocation> Allocator::take(uint64_t size) {
  std::scoped_lock lock(mutex_);
  if (auto fit = spare_.lower_bound(size); fit != spare_.end() && fit->first <= size + size / 4) {
    spareSize_ -= fit->first;
    return std::move(spare_.extract(fit).mapped());
  }
  if (Result<Allocation> fresh = gpu_.allocate(size); fresh || spare_.empty()) return fresh;
  spare_.clear();
  spareSize_ = 0;
  return gpu_.allocate(size);
}

void Allocator::keep(Allocation allocation) {
  uint64_t size = allocation.size();
  if (size > kMaxSpareSize) return;
  std::scoped_lock lock(mutex_);
  while (spareSize_ + size > kMaxSpareSize) spareSize_ -= spare_.extract(std::prev(spare_.end())).key();
  spareSize_ += size;
  spare_.emplace(size, std::move(allocation));
}

}  // namespace rl::cuda
