#include "frontend/dxil/translate.h"

namespace rl::dxil {

Result<ShaderInterface> translate(const Request&, Binder&, llvm::Module&) {
  return unsupported("DXIL's instructions are not supported");
}

}  // namespace rl::dxil
