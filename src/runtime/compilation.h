// What all compilations share: a module to read into, and the way through the caches.
#pragma once

#include <llvm/IR/Module.h>

#include "cache/cache.h"
#include "ir/memory_shortage.h"
#include "ir/shader.h"
#include "runtime/shaders.h"
#include "support/serialise.h"

namespace rl {

// Each compilation has a context of its own, so that any number can run at once.
class SourceModule {
 public:
  explicit SourceModule(bool keepsNames = false);

  Result<ShaderInterface> add(const ShaderSource& source);

  llvm::Module& get() { return *contents_->module; }

 private:
  struct Contents {
    llvm::LLVMContext context;
    std::unique_ptr<llvm::Module> module = ir::createModule("shader", context);
  };

  std::unique_ptr<Contents> contents_;
  ir::AbandonOnThrow<Contents> guard_{contents_};
};

// `compile` gives the binary that the key stands for.
Result<std::string> findOrCompile(Device& device, const cache::Key& key, CacheUse& use,
                                  llvm::function_ref<Result<std::string>()> compile);

// A fact about a shader, kept in the caches under `topic`. `find` consumes a front end's module. A shader
// that cannot be read gives nothing, and will fail again, with its name, when it is compiled.
template <class Fact>
std::optional<Fact> factOf(Device& device, const ShaderSource& source, CacheUse& use, std::string_view topic,
                           Result<Fact> (*find)(llvm::Module&)) {
  Result<std::string> bytes =
      findOrCompile(device, cache::keyOf(serialise(topic, source)), use, [&]() -> Result<std::string> {
        SourceModule module;
        RL_TRY(module.add(source));
        return serialise(RL_TRY(find(module.get())));
      });
  if (Fact fact; bytes && deserialise(*bytes, fact)) return fact;
  return std::nullopt;
}

}  // namespace rl
