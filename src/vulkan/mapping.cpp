#include "vulkan/mapping.h"

#include <sys/mman.h>

#include "abi/dispatch.h"
#include "support/align.h"
#include "support/pages.h"

namespace rl::vulkan {
namespace {

constexpr int kReserved = MAP_PRIVATE | MAP_NORESERVE;

void* mapZeros(void* address, size_t size, int flags) {
  return mmap(address, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0);
}

uint64_t paddedSize(uint64_t size) { return alignUp(size, kSparseBlockSize) + abi::kReadAhead; }

}  // namespace

Result<std::unique_ptr<Mapping>> Mapping::make(uint64_t size, Kind kind, uint64_t hint) {
  std::unique_ptr<Mapping> mapping(new Mapping);
  const int flags = kind == Kind::Private ? MAP_PRIVATE : kind == Kind::Shareable ? MAP_SHARED : kReserved;
  void* data = mapZeros(reinterpret_cast<void*>(hint), paddedSize(size), flags);
  if (data == MAP_FAILED) return makeError(ErrorKind::OutOfMemory, "cannot allocate ", size, " bytes");
  mapping->data_ = static_cast<std::byte*>(data);
  mapping->size_ = paddedSize(size);
  return mapping;
}

Mapping::~Mapping() {
  if (data_) munmap(data_, size_);
}

bool Mapping::holdsBlocks(uint64_t offset, uint64_t size) const {
  return offset % kSparseBlockSize == 0 && size <= size_ && offset <= size_ - size;
}

Status Mapping::show(uint64_t offset, uint64_t size, const Mapping* source, uint64_t sourceOffset) {
  if (!holdsBlocks(offset, size) || (source && !source->holdsBlocks(sourceOffset, size)))
    return invalidInput("a sparse binding is not aligned, or leaves its resource or its memory");
  // With an old size of 0, the pages also stay where they are.
  void* shown =
      source ? mremap(source->data_ + sourceOffset, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, data_ + offset)
             : mapZeros(data_ + offset, size, kReserved | MAP_FIXED);
  if (shown == MAP_FAILED) return makeError(ErrorKind::OutOfMemory, "the kernel refused a sparse binding");
  return {};
}

Result<std::unique_ptr<Mapping>> AddressSpace::map(uint64_t size, Mapping::Kind kind,
                                                   std::optional<uint64_t> replay) {
  const uint64_t step = alignUp(paddedSize(size), kHugePageSize);
  if (!replay || *replay == 0) return Mapping::make(size, kind, replay ? next_.fetch_add(step) : 0);
  std::unique_ptr<Mapping> mapping = RL_TRY(Mapping::make(size, kind, *replay));
  if (mapping->address() != *replay) return invalidInput("the captured address ", *replay, " is not free");
  for (uint64_t next = next_; next < *replay + step && !next_.compare_exchange_weak(next, *replay + step);) {
  }
  return mapping;
}

}  // namespace rl::vulkan
