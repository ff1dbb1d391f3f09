// Reads the parameters of a pass in a textual pipeline.
#pragma once

#include <llvm/ADT/StringExtras.h>

namespace rl::passes {

// Just so many numbers, with colons between them.
inline bool parseNumbers(llvm::StringRef text, llvm::ArrayRef<uint32_t*> numbers) {
  llvm::SmallVector<llvm::StringRef> fields(llvm::split(text, ':'));
  return fields.size() == numbers.size() && llvm::all_of(llvm::zip(fields, numbers), [](auto pair) {
           return llvm::to_integer(get<0>(pair), *get<1>(pair));
         });
}

}  // namespace rl::passes
