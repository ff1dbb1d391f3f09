#pragma once

#include "library/signature.h"
#include "raylathe/shader.h"
#include "runtime/opencl/kernels.h"

namespace raylathe {

class SharedVariables;
struct DxilShader;

struct ShaderState {
  std::string name;
  Stage stage = Stage::Compute;
  Signature signature;
  std::string warnings;

  // Of SPIR-V and DXIL.
  rl::ShaderSource source;  // refers to one of the two below
  rl::ShaderInterface interface;
  std::vector<uint32_t> words;
  std::set<std::variant<int64_t, std::string>> constants;  // their IDs and their names
  std::shared_ptr<const DxilShader> dxil;

  // Of OpenCL C.
  std::shared_ptr<const rl::opencl::Program> program;
  const rl::opencl::Kernel* kernel = nullptr;
  std::shared_ptr<SharedVariables> variables;
};

// Puts a name, if there is one, before an error.
template <class T>
Result<T> about(const std::string& name, Result<T> result) {
  if (result || name.empty()) return result;
  return rl::makeError(result.error().kind, name, ": ", result.error().message);
}

}  // namespace raylathe
