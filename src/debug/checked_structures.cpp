#include "debug/checked_structures.h"

#include <llvm/Support/FormatVariadic.h>

#include "debug/session.h"

namespace rl::debug {
namespace {

// These stand for sites in reports.
enum class Use : uint32_t { Instance, Refit, Copy };
constexpr const char* kUseNames[] = {"an instance of a top level names", "a refit reads", "a copy reads"};

class CheckedStructures : public Structures {
 public:
  CheckedStructures(std::unique_ptr<Structures> inner, Session& session)
      : inner_(std::move(inner)), session_(session) {}

  bvh::Sizes sizesOf(const bvh::BuildInput& input) const override { return inner_->sizesOf(input); }
  uint32_t format() const override { return inner_->format(); }

  Status build(std::span<const StructureBuild> builds) override {
    std::vector<StructureBuild> sound;
    for (const StructureBuild& build : builds)
      if (!build.source || isSound(build.source, Use::Refit))
        screenInstances(sound.emplace_back(build).input);
    const Status status = inner_->build(sound);
    session_.publish();
    RL_TRY(status);
    for (const StructureBuild& build : sound) session_.objects().noteBuilt(build.destination.address);
    return {};
  }

  Status copy(uint64_t source, MemoryRange destination, StructureCopy mode) override {
    if (!isSound(source, Use::Copy)) {
      session_.publish();
      return {};
    }
    RL_TRY(inner_->copy(source, destination, mode));
    session_.objects().noteBuilt(destination.address);
    return {};
  }

  Result<std::vector<StructureProperties>> properties(std::span<const uint64_t> structures) override {
    return inner_->properties(structures);
  }

  Status serialise(uint64_t structure, const bvh::Version& version, uint64_t data) override {
    return inner_->serialise(structure, version, data);
  }

  Status deserialise(uint64_t data, const bvh::Version& version, MemoryRange destination) override {
    RL_TRY(inner_->deserialise(data, version, destination));
    session_.objects().noteBuilt(destination.address);
    return {};
  }

 private:
  bool isSound(uint64_t structure, Use use) {
    const std::string fault = session_.objects().faultOfStructure(structure);
    if (fault.empty()) return true;
    session_.submit("bad-structure", uint32_t(use),
                    llvm::formatv("{0} the acceleration structure at {1:x}, which {2}",
                                  kUseNames[size_t(use)], structure, fault));
    return false;
  }

  void screenInstances(bvh::BuildInput& input) {
    for (bvh::Geometry& geometry : input.geometries)
      if (auto* instances = std::get_if<bvh::Instances>(&geometry.data))
        instances->resolve = [this, resolve = instances->resolve](uint64_t reference) {
          const uint64_t address = resolve ? resolve(reference) : reference;
          return address && isSound(address, Use::Instance) ? address : 0;
        };
  }

  std::unique_ptr<Structures> inner_;
  Session& session_;
};

}  // namespace

std::unique_ptr<Structures> checkStructures(std::unique_ptr<Structures> structures, Session& session) {
  return std::make_unique<CheckedStructures>(std::move(structures), session);
}

}  // namespace rl::debug
