// Chooses which inputs of a graphics stage become parameters. Each is one float.
//
//   Stage      Pushed                                                 Uniform
//   vertex     attributes 0 to 23                                     an instance ID that indexes a buffer
//   hull       what each control point's share of 96 attributes holds unless eight patches share a thread
//   domain     the coordinates, first; no vertex memory               all but the coordinates
//   geometry   all vertices if they have 96 words or fewer            if the shader is instanced
//
// An rl.input is pushed only if it needs no interpolating, and is uniform also if it is constant.
#pragma once

#include "passes/push_parameters.h"

namespace rl::passes {

class InputPusher {
 public:
  // Adds the parameters that must come first.
  InputPusher(llvm::Function& shader, PushedParameters& parameters, PushInfo& info);

  // Does nothing unless it is an input that can be pushed.
  void push(llvm::Instruction& instruction);

  // Adds parameters for unused components, where the shader needs them.
  void finish();

 private:
  // The input index of the first component.
  std::optional<uint32_t> indexOf(const ir::InputOp& input) const;
  std::optional<uint32_t> indexOf(const ir::VertexInputOp& input) const;

  void push(llvm::Instruction& pull, std::optional<uint32_t> index, ir::Interpolation interpolation);
  unsigned parameterFor(uint32_t index, ir::Interpolation interpolation);
  bool isUniform(uint32_t index) const;

  llvm::Function& shader_;
  PushedParameters& parameters_;
  PushInfo& info_;
  llvm::StringRef stage_;
  llvm::SmallVector<unsigned, 3> coordinates_;
  std::optional<uint32_t> uniformInstanceId_;
};

}  // namespace rl::passes
