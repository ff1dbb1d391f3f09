// What the operations on buffers need when their resource is a texture or a typed buffer.
#pragma once

#include "frontend/dxil/operations.h"

namespace rl::dxil {

bool hasTexels(const Declaration& resource);

// Each of these takes the resource that is the call's first operand.
Leaves loadTypedElement(Call& c, Scalar index);
void storeTypedElement(Call& c, Scalar index, const Leaves& components);
Scalar addressOfTexel(Call& c, const Leaves& coordinate);
Leaves dimensionsOfTexture(Call& c, Scalar level);

// Appends the status that says that all of the resource was mapped.
Leaves withStatus(Call& c, const Leaves& components);

}  // namespace rl::dxil
