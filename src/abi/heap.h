#pragma once

#include "abi/descriptors.h"
#include "abi/image.h"

namespace rl::abi {

// An element of a heap of resources. Each kind has a field of its own, so a shader that expects another kind
// finds a null descriptor.
struct HeapElement {
  BufferDescriptor buffer;
  BufferDescriptor counter;
  StructureDescriptor structure;
  ImageDescriptor image;  // also of a typed buffer
};

}  // namespace rl::abi
