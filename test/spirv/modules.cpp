#include "spirv/modules.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <spirv-tools/libspirv.hpp>

#include <fstream>

#include "ir/lint.h"
#include "support/fuzz_seeds.h"

namespace rl::spirv {
namespace {

constexpr const char* kGlslPreamble = R"(#version 460
#extension GL_EXT_buffer_reference : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_EXT_scalar_block_layout : enable
#extension GL_EXT_shader_explicit_arithmetic_types : enable
#extension GL_EXT_ray_query : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#line 1
)";

constexpr const char* kCommonDeclarations = R"(
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%int = OpTypeInt 32 1
%float = OpTypeFloat 32
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%mat2 = OpTypeMatrix %vec2 2
%u0 = OpConstant %uint 0
%u1 = OpConstant %uint 1
%u2 = OpConstant %uint 2
%u3 = OpConstant %uint 3
)";

struct TemporaryFile {
  explicit TemporaryFile(const char* extension) {
    if (llvm::sys::fs::createTemporaryFile("spirv-test", extension, path))
      throw std::runtime_error("cannot create a temporary file");
    remover.setFile(path);
  }

  llvm::SmallString<64> path;
  llvm::FileRemover remover;
};

Words runGlslang(llvm::StringRef source, const char* flag) {
  TemporaryFile output("spv");
  if (llvm::sys::ExecuteAndWait(
          RL_GLSLANG, {RL_GLSLANG, "--quiet", flag, "--target-env", "vulkan1.3", "-o", output.path, source}))
    throw std::runtime_error("glslang refused the shader");
  auto file = llvm::MemoryBuffer::getFile(output.path);
  Words words((*file)->getBufferSize() / 4);
  std::memcpy(words.data(), (*file)->getBufferStart(), words.size() * 4);
  test::keepSeed("spirv", words);
  return words;
}

}  // namespace

Words compileGlsl(const std::string& source, const char* stage, const char* flag) {
  TemporaryFile input(stage);
  std::ofstream(input.path.c_str()) << kGlslPreamble << source;
  return runGlslang(input.path, flag);
}

Words compileFile(const std::string& name, const char* flag) {
  return runGlslang(RL_SHADERS "/" + name, flag);
}

Words assemble(const std::string& text) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string complaint;
  tools.SetMessageConsumer([&](auto, auto, auto, const char* message) { complaint = message; });
  Words words;
  if (!tools.Assemble(text, &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    throw std::runtime_error(complaint);
  test::keepSeed("spirv", words);
  return words;
}

Words assemble(const Assembly& parts) {
  return assemble(
      "OpCapability Shader\n%glsl = OpExtInstImport \"GLSL.std.450\"\nOpEntryPoint GLCompute %main "
      "\"main\"\n" +
      parts.preamble + kCommonDeclarations + parts.declarations +
      "\n%main = OpFunction %void None %action\n%start = OpLabel\n" + parts.body +
      "\nOpReturn\nOpFunctionEnd\n" + parts.functions);
}

Result<ShaderInterface> Reading::tryRead(const Words& words, const Options& options) {
  ShaderInterface interface = RL_TRY(spirv::read(words, options, *module_));
  EXPECT_FALSE(llvm::verifyModule(*module_, &llvm::errs()));
  Status linted = ir::lint(*module_);
  EXPECT_TRUE(linted) << linted.error().message;
  return interface;
}

ShaderInterface Reading::read(const Words& words, const Options& options) {
  Result<ShaderInterface> interface = tryRead(words, options);
  if (!interface) throw std::runtime_error(interface.error().message);
  return *interface;
}

void Reading::foldConstants() {
  for (llvm::Instruction* instruction : all<llvm::Instruction>())
    if (llvm::Value* result = llvm::simplifyInstruction(instruction, module_->getDataLayout()))
      ir::replace(instruction, result);
}

}  // namespace rl::spirv
