// Runs shaders on one target, with resources in set 0. Whatever goes wrong is thrown.
#pragma once

#include <cstring>
#include <ostream>
#include <stdexcept>

#include "abi/descriptors.h"
#include "runtime/images.h"
#include "runtime/shaders.h"
#include "support/scene.h"
#include "support/shader_text.h"

namespace rl {

// Names the parameter of a test.
inline std::ostream& operator<<(std::ostream& stream, Target target) { return stream << targetName(target); }

}  // namespace rl

namespace rl::test {

template <class T>
T valueOf(Result<T> result) {
  return std::move(result).value();
}

// Scalar, and each vector target and GPU that this machine has.
const std::vector<Target>& runnableTargets();

struct CombinedDescriptor {
  abi::ImageDescriptor image;
  abi::SamplerDescriptor sampler;
};

class Rig {
 public:
  static constexpr uint32_t kPushWords = 32;

  explicit Rig(Target target, unsigned threads = 2);
  explicit Rig(std::unique_ptr<Device> device) : device_(std::move(device)) {}

  Device& device() { return *device_; }

  // Zeroed mapped memory that lives as long as the rig. A launch fails if it writes just outside any.
  template <class T>
  std::span<T> allocate(size_t count) {
    return {reinterpret_cast<T*>(allocateBytes(count * sizeof(T))), count};
  }

  template <class T>
  std::span<T> upload(const std::vector<T>& values) {
    std::span<T> copy = allocate<T>(values.size());
    std::ranges::copy(values, copy.begin());
    return copy;
  }

  HostImage allocateImage(const ImageLayout& layout) { return {layout, allocateBytes(layout.size)}; }

  uint64_t addressOf(const void* host) const;
  std::byte* hostPointerTo(uint64_t address) const;

  // The top level lives as long as the rig.
  abi::StructureDescriptor build(const Scene& scene);

  template <class T>
  abi::BufferDescriptor describe(std::span<T> buffer) const {
    return {addressOf(buffer.data()), static_cast<uint32_t>(buffer.size_bytes())};
  }

  abi::ImageDescriptor describe(const HostImage& image, const ViewDescription& view = {}) const {
    return valueOf(describeImage(image.layout, addressOf(image.memory), view));
  }

  // Takes any descriptor of abi/, or a CombinedDescriptor.
  template <class Descriptor>
  void bindArray(uint32_t binding, const std::vector<Descriptor>& descriptors) {
    bool combined = std::is_same_v<Descriptor, CombinedDescriptor>;
    bindings_[binding] = {std::as_bytes(upload(descriptors)), sizeof(Descriptor),
                          combined ? uint32_t{offsetof(CombinedDescriptor, sampler)} : 0};
  }

  template <class Descriptor>
  void bind(uint32_t binding, const Descriptor& descriptor) {
    bindArray(binding, std::vector{descriptor});
  }

  template <class T>
  std::span<T> bindInput(uint32_t binding, const std::vector<T>& values) {
    std::span<T> buffer = upload(values);
    bind(binding, describe(buffer));
    return buffer;
  }

  template <class T>
  std::span<T> bindOutput(uint32_t binding, size_t count) {
    return bindInput(binding, std::vector<T>(count));
  }

  template <class T>
  void push(const T& constants) {
    static_assert(sizeof constants <= sizeof pushed_);
    std::memcpy(pushed_.data(), &constants, sizeof constants);
  }

  // Of the bindings made so far.
  RootSignature root() const;
  std::vector<uint32_t> rootWords() const;

  std::unique_ptr<Pipeline> compile(const Spirv& compute,
                                    const std::map<uint32_t, uint64_t>& specialization = {});

  // Supplies the root words.
  Status tryLaunch(const Pipeline& pipeline, Launch launch);

  void dispatch(const Pipeline& pipeline, std::array<uint32_t, 3> workgroups = {1, 1, 1}) {
    valueOf(tryLaunch(pipeline, {.size = workgroups}));
  }

  void dispatch(const std::string& glsl, std::array<uint32_t, 3> workgroups = {1, 1, 1}) {
    dispatch(*compile(compileGlsl(glsl)), workgroups);
  }

 private:
  struct Allocation {
    std::unique_ptr<Memory> memory;
    size_t size;
  };

  struct Binding {
    std::span<const std::byte> descriptors;
    uint32_t stride, samplerOffset;
  };

  std::byte* allocateBytes(size_t size);
  void checkGuards() const;
  std::vector<uint64_t> buildAll(std::span<const bvh::BuildInput> inputs);

  std::unique_ptr<Device> device_;
  std::vector<Allocation> allocations_;
  std::vector<std::unique_ptr<Memory>> structures_;
  std::map<uint32_t, Binding> bindings_;
  std::array<uint32_t, kPushWords> pushed_{};
};

}  // namespace rl::test

// Runs a suite whose parameter is a Target on each of runnableTargets().
#define RL_ON_EACH_TARGET(Suite) \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(runnableTargets()), testing::PrintToStringParamName())
