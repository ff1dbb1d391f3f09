// Makes SPIR-V modules for tests, and reads them.
#pragma once

#include <gmock/gmock.h>

#include "frontend/spirv/reader.h"
#include "ir/shader.h"
#include "ir/views.h"

namespace rl::spirv {

using Words = std::vector<uint32_t>;

// `stage` is a file extension, such as "comp". The source needs no #version, nor the common #extension lines.
Words compileGlsl(const std::string& source, const char* stage = "comp", const char* flag = "--quiet");
// A file in shaders/.
Words compileFile(const std::string& name, const char* flag = "--quiet");

Words assemble(const std::string& text);

// The parts of a compute shader in assembly. Common types are declared, and the constants %u0 to %u3.
struct Assembly {
  std::string preamble;  // capabilities, execution modes and decorations
  std::string declarations;
  std::string body;  // of %main, before its OpReturn
  std::string functions;
};
Words assemble(const Assembly& parts);

// A module of shader IR. Whatever is read into it must pass LLVM's verifier and our lint.
class Reading {
 public:
  Result<ShaderInterface> tryRead(const Words& words, const Options& options = {});
  // Fails the test on an error.
  ShaderInterface read(const Words& words, const Options& options = {});

  llvm::Module& module() { return *module_; }
  llvm::Function& shader() { return *ir::shadersOf(*module_).back(); }
  template <class View>
  llvm::SmallVector<View*> all() {
    return ir::collect<View>(shader());
  }
  // Replaces every instruction whose result LLVM can tell with that result.
  void foldConstants();

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_ = ir::createModule("test", context_);
};

}  // namespace rl::spirv
