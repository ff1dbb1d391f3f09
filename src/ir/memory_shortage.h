// LLVM is not written to run out of memory. So each stage of a compilation first asks for room, and an
// allocation that fails all the same ends only that compilation.
#pragma once

#include <llvm/IR/Module.h>

#include <exception>

#include "support/result.h"

namespace rl::ir {

// Fails if the process could not map what a stage is likely to need.
Status requireRoomToRead(size_t sourceBytes);
Status requireRoomToTransform(const llvm::Module& module);

// Makes LLVM throw std::bad_alloc where it would abort.
void throwOnFailedAllocations();

// An exception passes through LLVM with no clean-up, and what it was changing is then not safe to destroy.
// This leaks the object instead. Declare it after the owner.
template <class T>
class AbandonOnThrow {
 public:
  explicit AbandonOnThrow(std::unique_ptr<T>& owner) : owner_(owner) {}
  AbandonOnThrow(const AbandonOnThrow&) = delete;
  ~AbandonOnThrow() {
    if (std::uncaught_exceptions() > exceptions_) std::ignore = owner_.release();
  }

 private:
  std::unique_ptr<T>& owner_;
  int exceptions_ = std::uncaught_exceptions();
};

}  // namespace rl::ir
