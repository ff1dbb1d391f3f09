// The shaders of one pipeline, with their continuations numbered in the order in which a warp runs them.
#pragma once

#include "cuda/codegen/shader_code.h"
#include "cuda/scheduler/plan.h"
#include "device/ray_rules.h"

namespace rl::cuda {

enum class KernelKind { Workgroups, Queries, Rays };

class Program {
 public:
  struct Member {
    std::shared_ptr<const ShaderCode> code;
    std::vector<uint32_t> sites;  // for each of the shader's own
  };

  explicit Program(std::span<const ShaderGroup> groups);

  KernelKind kind() const;
  bool canStart() const;
  std::span<const Member> members() const { return members_; }
  abi::Identifier identifier(size_t group) const { return identifiers_.at(group); }
  const FrameSizes& frames() const { return frames_; }
  std::span<const SiteSizes> siteSizes() const { return siteSizes_; }
  uint32_t rootWords() const;

  // All but the choices of the kernel.
  const Plan& plan() const { return plan_; }

  // The most that a thread can touch of a stack that is limited to `stackSize`.
  uint64_t stackNeed(uint64_t stackSize) const;

 private:
  template <class Choose>
  SiteRange number(Continuation::Start start, Choose isChosen);
  void numberSites();

  std::vector<Member> members_;
  std::vector<abi::Identifier> identifiers_;
  FrameSizes frames_;
  std::vector<SiteSizes> siteSizes_{SiteSizes{}};
  Plan plan_{};
};

}  // namespace rl::cuda
