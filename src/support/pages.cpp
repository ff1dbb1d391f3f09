#include "support/pages.h"

#include <sys/mman.h>

namespace rl {

Result<Pages> Pages::map(size_t size) {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) return makeError(ErrorKind::OutOfMemory, "cannot allocate ", size, " bytes");
  Pages pages;
  pages.data_ = {static_cast<std::byte*>(data), Unmap{size}};
  return pages;
}

void Pages::Unmap::operator()(std::byte* data) const { munmap(data, size); }

}  // namespace rl
