#include "support/shader_text.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/libspirv.hpp>

#include <stdexcept>

#include "support/fuzz_seeds.h"

namespace rl::test {
namespace {

// In the order of Stage.
constexpr EShLanguage kLanguages[] = {EShLangCompute,    EShLangRayGen, EShLangMiss,
                                      EShLangClosestHit, EShLangAnyHit, EShLangIntersect,
                                      EShLangCallable,   EShLangVertex, EShLangFragment};

std::string preamble(bool enablesRayTracing) {
  std::string text = "#version 460\n";
  for (const char* name : {"EXT_buffer_reference2",
                           "EXT_buffer_reference_uvec2",
                           "EXT_control_flow_attributes",
                           "EXT_nonuniform_qualifier",
                           "EXT_ray_flags_primitive_culling",
                           "EXT_ray_query",
                           "EXT_samplerless_texture_functions",
                           "EXT_scalar_block_layout",
                           "EXT_shader_atomic_float",
                           "EXT_shader_atomic_float2",
                           "EXT_shader_atomic_int64",
                           "EXT_shader_explicit_arithmetic_types",
                           "EXT_shader_image_load_formatted",
                           "EXT_shader_subgroup_extended_types_int8",
                           "EXT_shader_subgroup_extended_types_int64",
                           "KHR_memory_scope_semantics",
                           "KHR_shader_subgroup_arithmetic",
                           "KHR_shader_subgroup_ballot",
                           "KHR_shader_subgroup_clustered",
                           "KHR_shader_subgroup_quad",
                           "KHR_shader_subgroup_shuffle",
                           "KHR_shader_subgroup_shuffle_relative",
                           "KHR_shader_subgroup_vote"})
    text.append("#extension GL_").append(name).append(" : require\n");
  if (enablesRayTracing) text += "#extension GL_EXT_ray_tracing : require\n";
  return text + "#line 1\n";
}

}  // namespace

Spirv compileGlsl(const std::string& text, Stage stage) {
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();
  EShLanguage language = kLanguages[static_cast<int>(stage)];
  // With both extensions, glslang leaves out the locations that NVIDIA's instructions need.
  bool isNvidia = text.find("GL_NV_ray_tracing") != std::string::npos;
  std::string whole = preamble(isOfRayPipeline(stage) && !isNvidia) + text;
  const char* characters = whole.c_str();

  glslang::TShader shader(language);
  shader.setStrings(&characters, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  if (!shader.parse(GetDefaultResources(), 460, false, EShMsgDefault))
    throw std::runtime_error(shader.getInfoLog() + text);
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(EShMsgDefault)) throw std::runtime_error(program.getInfoLog());
  Spirv spirv;
  glslang::GlslangToSpv(*program.getIntermediate(language), spirv);
  keepSeed("spirv", spirv);
  return spirv;
}

Spirv assemble(const std::string& text, bool validates) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  std::string log;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* message) { log += message; });
  Spirv spirv;
  if (!tools.Assemble(text, &spirv) || (validates && !tools.Validate(spirv))) throw std::runtime_error(log);
  keepSeed("spirv", spirv);
  return spirv;
}

}  // namespace rl::test
