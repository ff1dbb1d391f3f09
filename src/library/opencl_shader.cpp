// Shaders from OpenCL C.
#include "library/shader_state.h"
#include "library/shared_variables.h"

namespace raylathe {
namespace {

namespace opencl = rl::opencl;

Parameter convert(const opencl::Parameter& declared) {
  Parameter parameter{
      .names = {declared.name}, .type = declared.type, .description = declarationOf(declared)};
  if (declared.space == opencl::AddressSpace::Private) return parameter;
  parameter.kind =
      declared.space == opencl::AddressSpace::Local ? Parameter::Kind::LocalMemory : Parameter::Kind::Pointer;
  parameter.type = {.kind = DataType::Kind::Array,
                    .stride = uint32_t(declared.type.size),
                    .members = {{.type = declared.type}}};
  return parameter;
}

Result<std::shared_ptr<const opencl::Program>> build(std::string_view text, const OpenClOptions& options) {
  return std::make_shared<const opencl::Program>(
      RL_TRY(opencl::build(text, options.path, {options.version, options.defines, options.includeFolders})));
}

Shader shaderOf(const std::shared_ptr<const opencl::Program>& program, const opencl::Kernel& kernel,
                const std::string& path, std::shared_ptr<SharedVariables> variables) {
  auto shader = std::make_shared<ShaderState>();
  shader->name = path + ", kernel " + kernel.name;
  shader->stage = Stage::Kernel;
  shader->warnings = program->warnings;
  shader->program = program;
  shader->kernel = &kernel;
  shader->variables = std::move(variables);
  for (const opencl::Parameter& parameter : kernel.parameters)
    shader->signature.add(convert(parameter), {.offset = parameter.offset});
  return Shader(std::move(shader));
}

}  // namespace

Result<Shader> Shader::fromOpenCl(std::string_view text, const OpenClOptions& options) {
  std::shared_ptr<const opencl::Program> program = RL_TRY(build(text, options));
  return shaderOf(program, *RL_TRY(about(options.path, program->kernelNamed(options.kernel))), options.path,
                  std::make_shared<SharedVariables>());
}

Result<std::vector<Shader>> Shader::allFromOpenCl(std::string_view text, const OpenClOptions& options) {
  if (!options.kernel.empty()) return std::vector{RL_TRY(fromOpenCl(text, options))};
  std::shared_ptr<const opencl::Program> program = RL_TRY(build(text, options));
  auto variables = std::make_shared<SharedVariables>();
  std::vector<Shader> shaders;
  shaders.reserve(program->kernels.size());
  for (const opencl::Kernel& kernel : program->kernels)
    shaders.push_back(shaderOf(program, kernel, options.path, variables));
  return shaders;
}

}  // namespace raylathe
