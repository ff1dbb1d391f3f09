// Builds one invocation's tree from its calls to the log.
#pragma once

#include <map>

#include "debug/host_call.h"
#include "debug/ray_tree.h"

namespace rl::debug {

class RayRecorder {
 public:
  explicit RayRecorder(const HostCall& begin);
  RayRecorder(const RayRecorder&) = delete;

  // Takes the steps from abi::LogStep::Enter on.
  void record(const HostCall& call);

  RayTree& tree() { return tree_; }
  size_t nodeCount() const { return nodeCount_; }
  size_t depth() const { return pending_.size(); }

 private:
  class Values;

  // A trace or a call that has not returned.
  struct Pending {
    RayNode* node;
    const char* payload;
    Payload latest;
  };

  RayNode& add(RayNode& parent, RayNode::Kind kind);
  RayNode& open(RayNode::Kind kind, const HostCall& call);
  void start(const HostCall& call, abi::LogStep step, Values& values);
  void enter(const HostCall& call, const abi::LoggedHit& hit);
  void leave(Values& values);
  void finish(const abi::LoggedHit& hit);
  RayNode& unwindToPending();
  void recordQuery(const HostCall& call, abi::LogStep step, Values& values);

  RayTree tree_;
  size_t nodeCount_ = 1;
  std::vector<RayNode*> open_{&tree_.root};
  std::vector<Pending> pending_;
  std::map<std::tuple<const RayNode*, uint64_t, uint64_t>, RayNode*> queries_;  // by shader and numbers
};

}  // namespace rl::debug
