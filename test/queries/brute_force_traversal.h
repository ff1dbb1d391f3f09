// A second implementation of the protocol of abi/query.h, which shaders call in place of stopping.
#pragma once

#include "abi/query.h"
#include "support/scene.h"

namespace llvm {
class Module;
}

namespace rl::test {

struct TracedScene {
  explicit TracedScene(const Scene& source);

  const Scene& scene;
  std::vector<abi::InstanceInfo> instances;
};

// Replaces each rl.traverse by a call to the host. The shader's structures must then be the addresses of
// TracedScenes.
void traverseByBruteForce(llvm::Module& module);

}  // namespace rl::test
