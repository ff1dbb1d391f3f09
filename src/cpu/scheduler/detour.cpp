#include "cpu/scheduler/detour.h"

#include <cstring>

#include "cpu/traversal/shuffle.h"
#include "cpu/traversal/step_counter.h"
#include "debug/profile.h"
#include "debug/session.h"

namespace rl::cpu {
namespace {

using Clock = std::chrono::steady_clock;

class Shuffling : public Detour {
 public:
  Shuffling(Traverser traverse, uint64_t seed) : traverse_(traverse), seed_(seed) {}

  void traverse(std::byte* base, std::span<const uint32_t> slots, ResultLists& results) override {
    traverseShuffled(traverse_, seed_, base, slots, results);
  }

 private:
  Traverser traverse_;
  uint64_t seed_;
};

// Steps are counted on copies, and off the clock. That comes second, lest it warm the caches.
class Timing : public Detour {
 public:
  Timing(const LaunchState& launch, debug::Profile& profile) : launch_(launch), profile_(profile) {}
  ~Timing() override { profile_.add(costs_); }

  void traverse(std::byte* base, std::span<const uint32_t> slots, ResultLists& results) override {
    const auto arrival = Clock::now();
    if (!std::exchange(hasAskedForHeat_, true)) heat_ = heatMap();
    for (uint32_t slot : slots) costs_.rays += isNew(base + slot);
    if (heat_) copy(base, slots);
    const auto start = Clock::now();
    launch_.traverse(base, slots.data(), slots.size(), results);
    const auto time = Clock::now() - start;
    if (heat_) addSteps(base, slots);
    costs_.traversal += time;
    costs_.total -= Clock::now() - arrival - time;
  }

 private:
  static bool isNew(const std::byte* slot) {
    return (reinterpret_cast<const abi::QueryRecord*>(slot)->state & abi::kStateControlMask) ==
           abi::kControlInitial;
  }

  std::shared_ptr<debug::HeatMap> heatMap() const {
    const ShaderLayout* shader = launch_.program.computeShader();
    if (shader && isGraphics(shader->stage)) return nullptr;
    auto side = [&](size_t axis) {
      return uint64_t{launch_.globals.size[axis]} * (shader ? shader->workgroupSize[axis] : 1);
    };
    return profile_.heatMapFor(side(0), side(1));
  }

  void copy(const std::byte* base, std::span<const uint32_t> slots) {
    if (copies_.size() < slots.size()) copies_.resize(slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      const std::byte* slot = base + slots[i];
      std::memcpy(copies_[i].slot, slot, isNew(slot) ? sizeof(abi::QueryRecord) : abi::kSlotSize);
      copies_[i].steps = 0;
    }
  }

  void addSteps(std::byte* base, std::span<const uint32_t> slots) {
    countSteps(copies_.data(), slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      const uint32_t* id = WorkerMemory{base}.at(slots[i] - slots[i] % launch_.plan.stride).id;
      // A dispatch may start at any workgroup.
      if (id[0] < heat_->width && id[1] < heat_->height)
        heat_->steps[size_t{id[1]} * heat_->width + id[0]] += copies_[i].steps;
    }
  }

  const LaunchState& launch_;
  debug::Profile& profile_;
  debug::Costs costs_;
  bool hasAskedForHeat_ = false;
  std::shared_ptr<debug::HeatMap> heat_;
  std::vector<CountedSlot> copies_;
};

}  // namespace

std::unique_ptr<Detour> detourFor(const LaunchState& launch) {
  debug::Session* session = launch.program.debugging();
  if (!session) return nullptr;
  if (debug::Profile* profile = session->profile()) return std::make_unique<Timing>(launch, *profile);
  const std::optional<uint64_t> seed = session->settings().inspect.shuffleSeed;
  return seed ? std::make_unique<Shuffling>(launch.traverse, *seed) : nullptr;
}

}  // namespace rl::cpu
