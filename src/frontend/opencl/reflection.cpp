#include "frontend/opencl/reflection.h"

#include "frontend/opencl/calls.h"
#include "frontend/opencl/data_types.h"
#include "frontend/opencl/refusals.h"
#include "ir/interface.h"
#include "support/align.h"

using namespace llvm;

namespace rl::opencl {
namespace {

StringRef textOf(const Argument& argument, StringRef list) {
  return cast<MDString>(argument.getParent()->getMetadata(list)->getOperand(argument.getArgNo()))
      ->getString();
}

Parameter describeParameter(const Argument& argument) {
  Parameter parameter{.name = textOf(argument, "kernel_arg_name").str(),
                      .typeName = textOf(argument, "kernel_arg_type").str()};
  const DIType* type =
      argument.getParent()->getSubprogram()->getType()->getTypeArray()[argument.getArgNo() + 1];
  if (!argument.getType()->isPointerTy() || argument.hasByValAttr()) {
    parameter.type = dataTypeOf(type);
    parameter.size = parameter.type.size;
    return parameter;
  }
  parameter.space = AddressSpace(argument.getType()->getPointerAddressSpace());
  if (const auto* pointer = dyn_cast<DIDerivedType>(bareTypeOf(type)))
    parameter.type = dataTypeOf(pointer->getBaseType());
  parameter.isConst = textOf(argument, "kernel_arg_type_qual").contains("const");
  parameter.size = sizeof(uint64_t);
  return parameter;
}

// Empty unless the attribute is there.
std::optional<Extent> extentOf(const Function& kernel, StringRef attribute) {
  const MDNode* node = kernel.getMetadata(attribute);
  if (!node) return std::nullopt;
  Extent extent{};
  for (auto [number, operand] : zip(extent, node->operands()))
    number = mdconst::extract<ConstantInt>(operand)->getZExtValue();
  return extent;
}

bool concernsGroups(const Function* function) {
  StringRef name = plainNameOf(*function);
  return function->isDeclaration() &&
         (name == "barrier" || name.contains("group") || name.starts_with("get_local_"));
}

bool isPrintf(const Function* function) {
  return function->isDeclaration() && function->getName() == "printf";
}

}  // namespace

bool isKernel(const Function& function) {
  return !function.isDeclaration() && function.getCallingConv() == CallingConv::SPIR_KERNEL;
}

Result<Kernel> describeKernel(const Function& function) {
  if (!function.getSubprogram())
    return unsupported("kernel ", function.getName().str(), ": the attribute nodebug is not supported");
  SmallVector<const Function*> reachable = reachableFrom(function);
  Kernel kernel{.name = function.getName().str(),
                .requiredGroupSize = extentOf(function, "reqd_work_group_size"),
                .groupSizeHint = extentOf(function, "work_group_size_hint"),
                .prints = any_of(reachable, isPrintf),
                .cooperates = any_of(reachable, concernsGroups)};
  uint64_t end = 0;
  for (const Argument& argument : function.args()) {
    RL_TRY(checkParameter(argument));
    Parameter& parameter = kernel.parameters.emplace_back(describeParameter(argument));
    parameter.offset = alignUp<uint64_t>(end, parameter.size < 8 ? 4 : 8);
    end = uint64_t(parameter.offset) + parameter.size;
    if (end > kMaxArgumentSize)
      return unsupported(placeOf(function), "a kernel's arguments are limited to ", kMaxArgumentSize,
                         " bytes");
  }
  kernel.argumentSize = alignUp<uint64_t>(end, 8);
  return kernel;
}

}  // namespace rl::opencl
