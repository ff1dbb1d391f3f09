#include "library/special_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "abi/dispatch.h"
#include "support/align.h"
#include "support/pages.h"

namespace raylathe {
namespace {

// Threads work far apart in a launch, so the first stray access may be well past the end.
constexpr uint64_t kGuardSize = 64 << 20;

class GuardedMemory : public rl::Memory {
 public:
  GuardedMemory(rl::Pages pages, uint64_t offset) : pages_(std::move(pages)), offset_(offset) {}

  std::byte* host() const override { return pages_.data() + offset_; }
  uint64_t address() const override { return uint64_t(host()); }

 private:
  rl::Pages pages_;
  uint64_t offset_;
};

}  // namespace

Result<std::unique_ptr<rl::Memory>> allocateGuarded(uint64_t size) {
  const Error shortage = rl::makeError(ErrorKind::OutOfMemory, "cannot allocate ", size, " bytes");
  if (size > SIZE_MAX / 2) return shortage;
  const uint64_t readable = rl::alignUp(size + rl::abi::kReadAhead, rl::kMemoryAlignment);
  const uint64_t end = rl::alignUp(readable, getpagesize());
  Result<rl::Pages> pages = rl::Pages::map(end + kGuardSize, size >= rl::kHugePageSize);
  if (!pages || mprotect(pages->data() + end, kGuardSize, PROT_NONE) != 0) return shortage;
  return std::make_unique<GuardedMemory>(std::move(*pages), end - readable);
}

void makeSparse(const rl::Memory& memory, uint64_t size) {
  if (memory.host()) madvise(memory.host(), size, MADV_NOHUGEPAGE);
}

}  // namespace raylathe
