#include "ir/shader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace rl::ir {
namespace {

constexpr const char* kWorkgroupSize = "rl.workgroup-size";

}  // namespace

std::unique_ptr<Module> createModule(StringRef name, LLVMContext& context) {
  auto module = std::make_unique<Module>(name, context);
  module->setDataLayout(kDataLayout);
  return module;
}

std::optional<Stage> stageOf(const Function& function) {
  return stageNamed(function.getFnAttribute(kStage).getValueAsString());
}

void setStage(Function& function, Stage stage) { function.addFnAttr(kStage, stageName(stage)); }

SmallVector<Function*> shadersOf(Module& module) {
  SmallVector<Function*> shaders;
  for (Function& function : module)
    if (!function.isDeclaration() && stageOf(function)) shaders.push_back(&function);
  return shaders;
}

std::array<uint32_t, 3> workgroupSizeOf(const Function& shader) {
  std::array<uint32_t, 3> size{1, 1, 1};
  SmallVector<StringRef> extents;
  shader.getFnAttribute(kWorkgroupSize).getValueAsString().split(extents, ',');
  for (auto [extent, text] : zip(size, extents)) to_integer(text, extent);
  return size;
}

void setWorkgroupSize(Function& shader, std::array<uint32_t, 3> size) {
  shader.addFnAttr(kWorkgroupSize, formatv("{0},{1},{2}", size[0], size[1], size[2]).str());
}

uint32_t numberOf(const Function& function, StringRef attribute) {
  return function.getFnAttributeAsParsedInteger(attribute);
}

void setNumber(Function& function, StringRef attribute, uint32_t number) {
  function.addFnAttr(attribute, utostr(number));
}

}  // namespace rl::ir
