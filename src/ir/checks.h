// What front ends and back ends share with the passes of checking mode.
#pragma once

#include <string>
#include <vector>

#include "ir/nan_origin.h"
#include "ir/ops.h"

namespace rl::ir {

// Set on the empty module, before a front end fills it. `identity` is a hash of the source.
void askForChecks(llvm::Module& module, uint32_t identity);
bool wantsChecks(const llvm::Module& module);
uint32_t identityOf(const llvm::Module& module);

// An attribute of a shader: "vulkan" or "dxr", whose rules for the order of a query's operations hold.
constexpr const char* kQueryRules = "rl.query-rules";

// An attribute of a shader: some invocations of a workgroup may end before they start, and miss its barriers.
constexpr const char* kPartialWorkgroups = "rl.partial-workgroups";

// An attribute of an rl.descriptor whose set and binding mean nothing to the user: what reports call it.
constexpr const char* kResourceName = "rl.resource";

void addNanOrigin(llvm::Module& module, const NanOrigin& origin);
std::vector<NanOrigin> nanOriginsOf(const llvm::Module& module);

struct CheckIndexOp : OpCall<Op::CheckIndex> {
  llvm::Value* index() const { return getArgOperand(0); }
  uint32_t count() const { return constant(1); }
  bool isInBuffer() const { return constant<bool>(2); }
};

// Goes just before an access with this signed index. Gives whether the access may be made.
llvm::Value* createIndexCheck(llvm::IRBuilderBase& builder, llvm::Value* index, uint32_t count,
                              bool isInBuffer = false);

// A scalar, a vector or an array of either.
struct PayloadField {
  std::string name;  // has no blank or semicolon; may be empty
  char kind = 'i';   // signed; or else 'u', 'f' or 'b' for a boolean
  uint32_t bits = 32;
  uint32_t count = 1;
  uint32_t offset = 0;
};

// An attribute of a shader that takes a payload or callable data, and of each trace and call. Without it only
// sizes are compared.
constexpr const char* kPayloadType = "rl.payload-type";

// As in "color f32 3 0;depth i32 1 12".
std::string encodeFields(llvm::ArrayRef<PayloadField> fields);
std::vector<PayloadField> decodeFields(llvm::StringRef text);

// A hash of a payload's type. Only the scalars and their places count: not names, signs or how they are
// grouped. If the text is empty, only the size does.
uint32_t signatureOf(llvm::StringRef text, uint32_t size);

}  // namespace rl::ir
