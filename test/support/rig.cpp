#include "support/rig.h"

#include <algorithm>

#include "runtime/settings.h"

namespace rl::test {
namespace {

constexpr size_t kGuardSize = kMemoryAlignment;
constexpr std::byte kGuard{0xa5};

}  // namespace

const std::vector<Target>& runnableTargets() {
  static const std::vector<Target> kTargets = [] {
    std::vector<Target> targets{Target::Scalar};
    for (Target target : {Target::Avx2, Target::Avx512, Target::Neon})
      if (openDevice({target, 1})) targets.push_back(target);
    return targets;
  }();
  return kTargets;
}

Rig::Rig(Target target, unsigned threads) : device_(valueOf(openDevice({target, threads}))) {}

std::byte* Rig::allocateBytes(size_t size) {
  std::byte* start =
      allocations_.emplace_back(Allocation{valueOf(device_->allocate(size + 2 * kGuardSize)), size})
          .memory->host();
  std::fill_n(start, kGuardSize, kGuard);
  std::fill_n(start + kGuardSize + size, kGuardSize, kGuard);
  return start + kGuardSize;
}

void Rig::checkGuards() const {
  for (const auto& [memory, size] : allocations_)
    for (const std::byte* guard : {memory->host(), memory->host() + kGuardSize + size})
      if (std::count(guard, guard + kGuardSize, kGuard) != kGuardSize)
        throw std::runtime_error("a shader wrote outside its memory");
}

uint64_t Rig::addressOf(const void* host) const {
  for (const auto& [memory, size] : allocations_) {
    uint64_t offset = reinterpret_cast<uintptr_t>(host) - reinterpret_cast<uintptr_t>(memory->host());
    if (offset <= kGuardSize + size) return memory->address() + offset;
  }
  throw std::runtime_error("this is not the rig's memory");
}

// Each binding has a table of its own.
RootSignature Rig::root() const {
  RootSignature signature{.words = kPushWords, .constantWords = kPushWords};
  for (const auto& [number, binding] : bindings_) {
    signature.bindings.push_back({.binding = number,
                                  .count = static_cast<uint32_t>(binding.descriptors.size() / binding.stride),
                                  .tableWord = signature.words,
                                  .stride = binding.stride,
                                  .samplerOffset = binding.samplerOffset});
    signature.words += 2;
  }
  return signature;
}

std::unique_ptr<Pipeline> Rig::compile(const Spirv& compute,
                                       const std::map<uint32_t, uint64_t>& specialization) {
  ShaderGroup group{
      valueOf(compileShader(*device_, root(), {.spirv = compute, .specialization = specialization}))};
  return device_->link({&group, 1});
}

Status Rig::tryLaunch(const Pipeline& pipeline, Launch launch) {
  std::vector<uint32_t> words(pushed_.begin(), pushed_.end());
  for (const auto& [number, binding] : bindings_) {
    uint64_t table = addressOf(binding.descriptors.data());
    words.insert(words.end(), {static_cast<uint32_t>(table), static_cast<uint32_t>(table >> 32)});
  }
  launch.rootWords = words;
  Status status = device_->launch(pipeline, launch);
  checkGuards();
  return status;
}

}  // namespace rl::test
