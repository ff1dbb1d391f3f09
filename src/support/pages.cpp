#include "support/pages.h"

#include <sys/mman.h>

#include <cstdint>

#include "support/align.h"

namespace rl {

Result<Pages> Pages::map(size_t size, bool wantsHugePages) {
  const size_t slack = wantsHugePages ? kHugePageSize : 0;
  void* mapped = size > SIZE_MAX - slack ? MAP_FAILED
                                         : mmap(nullptr, size + slack, PROT_READ | PROT_WRITE,
                                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  // No stream: that allocates inside the C++ library, where a queue cannot wait for memory.
  if (mapped == MAP_FAILED)
    return Error{ErrorKind::OutOfMemory, "cannot allocate " + std::to_string(size) + " bytes"};
  Pages pages;
  pages.mapping_ = {static_cast<std::byte*>(mapped), Unmap{size + slack}};
  pages.data_ = pages.mapping_.get();
  pages.size_ = size;
  if (wantsHugePages) pages.data_ += alignUp(uintptr_t(mapped), kHugePageSize) - uintptr_t(mapped);
  // Many kernels use huge pages unless they are told not to.
  if (size >= kHugePageSize) madvise(pages.data_, size, wantsHugePages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  return pages;
}

void Pages::Unmap::operator()(std::byte* data) const { munmap(data, size); }

}  // namespace rl
