// Variables, descriptors and texels.
#pragma once

#include "frontend/common/scalars.h"

namespace rl::frontend {

// Memory of one invocation, with undefined contents.
Scalar allocate(Builder& b, uint64_t size, uint64_t alignment, const llvm::Twine& name = "");

// An index of any width, as an i32 below `count`.
Scalar clampIndex(Builder& b, Scalar index, uint32_t count);

// The page that stands in for memory out of bounds.
Scalar sparePage(Builder& b, bool isForWriting);

Scalar addressOfBuffer(Builder& b, Scalar descriptor);
Scalar sizeOfBuffer(Builder& b, Scalar descriptor);
Scalar addressOfStructure(Builder& b, Scalar descriptor);

// A scalar at a byte offset, in memory that can only be read in whole words. `wordAt` gives the word that
// holds a byte.
Scalar loadFromWords(Builder& b, llvm::Type* type, Scalar offset, llvm::function_ref<Scalar(Scalar)> wordAt);

llvm::SyncScope::ID workgroupScope(Builder& b);

// The four components that the shader library has written to `texel`.
Leaves loadTexel(Builder& b, Scalar texel, llvm::Type* type);
// The four words that it takes for these components.
Leaves wordsOfTexel(Builder& b, Leaves components, bool isSigned);

// The layer of a descriptor that holds a sample. That of a sample that does not exist lies outside the image.
Scalar planeOf(Builder& b, Scalar layer, Scalar sample);

}  // namespace rl::frontend
