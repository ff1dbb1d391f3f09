#include "vulkan/errors.h"

#include <cstdio>
#include <new>

namespace rl::vulkan {
namespace {

void print(const char* cause) { std::fprintf(stderr, "raylathe: error: %s\n", cause); }

}  // namespace

VkResult report(const Error& error, VkResult otherwise) {
  print(error.message.c_str());
  return error.kind == ErrorKind::OutOfMemory ? VK_ERROR_OUT_OF_HOST_MEMORY : otherwise;
}

VkResult report(const std::exception& exception) {
  const bool isOutOfMemory = dynamic_cast<const std::bad_alloc*>(&exception);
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
