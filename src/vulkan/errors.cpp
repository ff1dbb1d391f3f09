#include "vulkan/errors.h"

#include <cstdio>
#include <new>
#include <system_error>

namespace rl::vulkan {
namespace {

void print(const char* cause) { std::fprintf(stderr, "raylathe: error: %s\n", cause); }

// A thread that cannot start has no room for its stack, or no place in the kernel.
bool isShortage(const std::exception& exception) {
  const auto* system = dynamic_cast<const std::system_error*>(&exception);
  return dynamic_cast<const std::bad_alloc*>(&exception) ||
         (system && system->code() == std::errc::resource_unavailable_try_again);
}

}  // namespace

VkResult report(const Error& error, VkResult otherwise) {
  print(error.message.c_str());
  return error.kind == ErrorKind::OutOfMemory ? VK_ERROR_OUT_OF_HOST_MEMORY : otherwise;
}

VkResult report(const std::exception& exception) {
  const bool isOutOfMemory = isShortage(exception);
  print(isOutOfMemory ? "out of memory" : exception.what());
  return isOutOfMemory ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_UNKNOWN;
}

Status catchExceptions(const std::function<Status()>& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return Error{ErrorKind::OutOfMemory, "out of memory"};  // short enough to need no allocation
  } catch (const std::exception& exception) {
    return Error{ErrorKind::Internal, exception.what()};
  }
}

}  // namespace rl::vulkan
