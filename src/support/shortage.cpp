#include "support/shortage.h"

#include <pthread.h>

namespace rl {
namespace {

// Not a thread_local: in a loaded library its first use allocates, and ends the process if that fails.
pthread_key_t handlerKey() {
  static const pthread_key_t kKey = [] {
    pthread_key_t key = -1;  // with which no thread has a handler
    pthread_key_create(&key, nullptr);
    return key;
  }();
  return kKey;
}

}  // namespace

ShortageScope::ShortageScope(ShortageHandler* handler) : outer_(current()) {
  pthread_setspecific(handlerKey(), handler);
}

ShortageScope::~ShortageScope() { pthread_setspecific(handlerKey(), outer_); }

ShortageHandler* ShortageScope::current() {
  return static_cast<ShortageHandler*>(pthread_getspecific(handlerKey()));
}

bool awaitMemory() {
  ShortageHandler* handler = ShortageScope::current();
  if (handler) handler->awaitMemory();
  return handler != nullptr;
}

}  // namespace rl
