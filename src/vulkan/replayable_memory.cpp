#include "vulkan/replayable_memory.h"

#include <sys/mman.h>

#include "abi/dispatch.h"
#include "support/align.h"
#include "support/pages.h"

namespace rl::vulkan {
namespace {

class Mapping : public Memory {
 public:
  // The kernel chooses another address if it cannot give this one.
  Mapping(uint64_t address, size_t size)
      : data_(mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
        size_(size) {}
  Mapping(const Mapping&) = delete;
  ~Mapping() override {
    if (exists()) munmap(data_, size_);
  }

  bool exists() const { return data_ != MAP_FAILED; }
  std::byte* host() const override { return static_cast<std::byte*>(data_); }
  uint64_t address() const override { return reinterpret_cast<uint64_t>(data_); }

 private:
  void* data_;
  size_t size_;
};

}  // namespace

Result<std::unique_ptr<Memory>> ReplayableAddresses::allocate(uint64_t size, uint64_t address) {
  const uint64_t mapped = size + abi::kReadAhead, step = alignUp(mapped, kHugePageSize);
  auto mapping = std::make_unique<Mapping>(address ? address : next_.fetch_add(step), mapped);
  if (!mapping->exists()) return makeError(ErrorKind::OutOfMemory, "cannot allocate ", size, " bytes");
  if (!address) return mapping;
  if (mapping->address() != address) return invalidInput("the captured address ", address, " is not free");
  for (uint64_t next = next_; next < address + step && !next_.compare_exchange_weak(next, address + step);) {
  }
  return mapping;
}

}  // namespace rl::vulkan
