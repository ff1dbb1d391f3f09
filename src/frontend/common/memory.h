// Variables, descriptors, barriers and texels.
#pragma once

#include "frontend/common/scalars.h"
#include "ir/ops.h"

namespace rl::frontend {

// Memory of one invocation, with undefined contents.
Scalar allocate(Builder& b, uint64_t size, uint64_t alignment, const llvm::Twine& name = "");

// A constant of the module, aligned for any scalar.
llvm::GlobalVariable* createTable(llvm::Module& module, llvm::Constant* contents);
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

// Shader IR has two scopes. The workgroup's stands for all narrower ones too.
llvm::SyncScope::ID workgroupScope(Builder& b);
constexpr llvm::SyncScope::ID kDeviceScope = llvm::SyncScope::System;
// Op::Barrier or Op::SubgroupBarrier. By itself it orders memory only among those that wait at it, so a
// `wider` scope puts it between fences.
Scalar createBarrier(Builder& b, ir::Op op, std::optional<llvm::SyncScope::ID> wider);

// The four components of a texel, for which `call` is given room that the shader library fills.
Leaves receiveTexel(Builder& b, llvm::Type* type, llvm::function_ref<void(Scalar)> call);
// The four words that it takes for these components.
Leaves wordsOfTexel(Builder& b, Leaves components, bool isSigned);

// The layer of a descriptor that holds a sample. That of a sample that does not exist lies outside the image.
Scalar planeOf(Builder& b, Scalar layer, Scalar sample);

}  // namespace rl::frontend
