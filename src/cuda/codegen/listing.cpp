#include "cuda/codegen/listing.h"

#include <llvm/Support/raw_ostream.h>

#include "cuda/codegen/kernel.h"

namespace rl::cuda {

Result<ShaderListing> listShader(llvm::Module& module, const RootSignature& root) {
  ShaderListing listing;
  llvm::raw_string_ostream statistics(listing.statistics), ir(listing.ir);
  std::shared_ptr<const ShaderCode> code = RL_TRY(compileShader(module, root, {.report = &statistics}));
  ShaderGroup group = ShaderGroup::of(code->stage, code);
  Program program({&group, 1});
  listing.ptx = RL_TRY(generatePtx(program, {.shape = shapeFor(program, 0), .ir = &ir}));
  return listing;
}

}  // namespace rl::cuda
