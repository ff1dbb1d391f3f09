// The linker sends every `new` of the driver through these functions, and none of the application's. So a
// queue's work can wait for memory wherever it allocates: see Monitor::awaitMemory. What the shared C++
// library allocates by itself, as for a stream, does not come here, and loses the device if it fails.
#include <string>

#include "support/shortage.h"

// The driver's own copy, so that strings come here too.
template class std::basic_string<char>;

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker chooses the names.
#define RL_WRAP(symbol, parameters, arguments)                            \
  extern "C" void* __real_##symbol parameters;                            \
  extern "C" void* __wrap_##symbol parameters {                           \
    return rl::untilAllocated([&] { return __real_##symbol arguments; }); \
  }

// `new` and `new[]`, each without an alignment and with one.
RL_WRAP(_Znwm, (size_t size), (size))
RL_WRAP(_Znam, (size_t size), (size))
RL_WRAP(_ZnwmSt11align_val_t, (size_t size, std::align_val_t alignment), (size, alignment))
RL_WRAP(_ZnamSt11align_val_t, (size_t size, std::align_val_t alignment), (size, alignment))
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
