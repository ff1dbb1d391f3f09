#include "ir/memory_shortage.h"

#include <llvm/Support/ErrorHandling.h>

#include <mutex>
#include <new>

#include "support/pages.h"

namespace rl::ir {
namespace {

constexpr size_t kRoomForAnyShader = 16 << 20;
constexpr size_t kRoomPerSourceByte = 16;
constexpr size_t kRoomPerInstruction = 2 << 10;

Status requireRoom(size_t size) {
  size += kRoomForAnyShader;
  if (Pages::map(size)) return {};
  return makeError(ErrorKind::OutOfMemory, "out of memory: compiling the shader needs about ", size >> 20,
                   " MiB more");
}

}  // namespace

Status requireRoomToRead(size_t sourceBytes) { return requireRoom(kRoomPerSourceByte * sourceBytes); }

Status requireRoomToTransform(const llvm::Module& module) {
  return requireRoom(kRoomPerInstruction * module.getInstructionCount());
}

void throwOnFailedAllocations() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  });
}

}  // namespace rl::ir
