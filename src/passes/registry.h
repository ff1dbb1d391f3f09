// Teaches LLVM's pipeline parser the names in registry.def.
//
// Passes report faults in their input with LLVMContext::emitError, and leave valid IR behind.
#pragma once

#include <llvm/Passes/PassBuilder.h>

namespace rl::passes {

void registerPasses(llvm::PassBuilder& builder);

// Registers one function or module pass. If it has a `static llvm::Expected<Pass> parse(llvm::StringRef)`,
// that makes it from the text between the brackets of `name<parameters>`.
template <class Pass>
void registerPass(llvm::PassBuilder& builder, llvm::StringRef name) {
  using Manager =
      std::conditional_t<requires(Pass pass, llvm::Module& module, llvm::ModuleAnalysisManager& analyses) {
        pass.run(module, analyses);
      }, llvm::ModulePassManager, llvm::FunctionPassManager>;
  if (auto* callbacks = builder.getPassInstrumentationCallbacks())
    callbacks->addClassToPassName(Pass::name(), name);
  builder.registerPipelineParsingCallback(
      [name](llvm::StringRef text, Manager& manager, llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        if constexpr (requires { Pass::parse(text); }) {
          if (!llvm::PassBuilder::checkParametrizedPassName(text, name)) return false;
          llvm::Expected<Pass> pass = Pass::parse(text.drop_front(name.size()).trim("<>"));
          if (!pass) {
            llvm::errs() << name << ": " << toString(pass.takeError()) << '\n';
            return false;
          }
          manager.addPass(std::move(*pass));
        } else {
          if (text != name) return false;
          manager.addPass(Pass());
        }
        return true;
      });
}

}  // namespace rl::passes
