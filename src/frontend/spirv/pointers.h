// Arithmetic on symbolic pointers.
#pragma once

#include "frontend/spirv/translator.h"

namespace rl::spirv {

// A member or element. Indices into local memory are clamped.
Pointer partOf(Translator& t, Pointer whole, Scalar index);
// Moves on by `index`, which is signed, times `stride` bytes.
Pointer advance(Translator& t, Pointer pointer, Scalar index, uint64_t stride);
// Goes from a binding to its buffer, once no array is left to index.
Pointer enterBuffer(Translator& t, Pointer pointer);

// The sum of both offsets and `extra`, as an i32.
Scalar offsetOf(Translator& t, const Pointer& pointer, uint64_t extra = 0);
// Without the constant offset. For Space::Local and Space::Physical.
Scalar variableAddressOf(Translator& t, const Pointer& pointer);
Scalar descriptorOf(Translator& t, const Pointer& binding,
                    ir::DescriptorPart part = ir::DescriptorPart::Main);
// A handle that was never assigned is a null pointer. This gives the null descriptor in its place.
Scalar usableDescriptor(Translator& t, Scalar handle);

// The step of arithmetic on a pointer of this type.
uint64_t strideOf(const Translator& t, const Type& pointer);

Value toValue(Translator& t, const Pointer& pointer);
Pointer toPointer(Translator& t, const Value& value);

}  // namespace rl::spirv
