// The library's bitcode serves every target.
#include <gmock/gmock.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "passes/link_library.h"
#include "shaderlib/library.h"

namespace rl {
namespace {

using namespace llvm;

class Lowering : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    for (auto* initialize :
         {LLVMInitializeAArch64TargetInfo, LLVMInitializeAArch64Target, LLVMInitializeAArch64TargetMC,
          LLVMInitializeAArch64AsmPrinter, LLVMInitializeNVPTXTargetInfo, LLVMInitializeNVPTXTarget,
          LLVMInitializeNVPTXTargetMC, LLVMInitializeNVPTXAsmPrinter})
      initialize();
  }

  // Links every function as a shader would, and compiles them all.
  std::string compile(const Triple& triple, StringRef processor, CodeGenFileType type) {
    std::string error;
    std::unique_ptr<TargetMachine> machine(
        TargetRegistry::lookupTarget(triple, error)->createTargetMachine(triple, processor, "", {}, {}));
    Module module("all", context_);
    module.setTargetTriple(triple);
    module.setDataLayout(machine->createDataLayout());
    for (const Function& function : library_->getFunctionDefs())
      if (function.hasExternalLinkage())
        module.getOrInsertFunction(function.getName(), function.getFunctionType());
    ModuleAnalysisManager analyses;
    passes::LinkLibraryPass(passes::LinkLibraryPass::General::Define).run(module, analyses);
    EXPECT_FALSE(verifyModule(module, &errs()));

    SmallString<0> output;
    raw_svector_ostream stream(output);
    legacy::PassManager generator;
    EXPECT_FALSE(machine->addPassesToEmitFile(generator, stream, nullptr, type));
    generator.run(module);
    return std::string(output);
  }

  LLVMContext context_;
  std::unique_ptr<Module> library_ =
      cantFail(parseBitcodeFile(MemoryBufferRef(shaderlib::bitcode(), "library"), context_));
};

TEST_F(Lowering, ToPtxWithNothingExternal) {
  std::string ptx = compile(Triple("nvptx64-nvidia-cuda"), "sm_75", CodeGenFileType::AssemblyFile);
  for (const Function& function : library_->getFunctionDefs())
    EXPECT_TRUE(StringRef(ptx).contains(function.getName()));
  EXPECT_FALSE(StringRef(ptx).contains(".extern"));
  EXPECT_FALSE(StringRef(ptx).contains(".approx"));
}

TEST_F(Lowering, ToAArch64WithNoUndefinedSymbol) {
  std::string bytes = compile(Triple("aarch64-linux-gnu"), "generic", CodeGenFileType::ObjectFile);
  auto file = cantFail(object::ObjectFile::createObjectFile(MemoryBufferRef(bytes, "library")));
  std::vector<std::string> defined, undefined;
  for (const object::SymbolRef& symbol : file->symbols())
    (cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined ? undefined : defined)
        .push_back(cantFail(symbol.getName()).str());
  EXPECT_THAT(undefined, testing::IsEmpty());
  for (const Function& function : library_->getFunctionDefs())
    EXPECT_THAT(defined, testing::Contains(function.getName().str()));
}

TEST_F(Lowering, EveryGeneralRoutineHasANativeCopyAndATwin) {
  std::vector<std::string> general, native;
  for (const Function& function : *library_)
    if (shaderlib::isGeneralRoutine(function.getName()))
      general.insert(general.end(),
                     {function.getName().str(), (function.getName() + shaderlib::kWideSuffix).str()});
  for (const shaderlib::NativeFunction& function : shaderlib::nativeFunctions())
    native.emplace_back(function.name);
  EXPECT_THAT(native, testing::UnorderedElementsAreArray(general));
}

TEST_F(Lowering, MathsIsScalarAndHasNoBranch) {
  for (Function& function : library_->getFunctionDefs()) {
    std::string name = function.getName().str();
    if (name.starts_with("rl_image") || shaderlib::isGeneralRoutine(name) || !name.starts_with("rl_"))
      continue;
    EXPECT_EQ(function.size(), 1) << name;
    for (const Instruction& instruction : instructions(function))
      ASSERT_FALSE(instruction.getType()->isVectorTy()) << name;
  }
}

}  // namespace
}  // namespace rl
