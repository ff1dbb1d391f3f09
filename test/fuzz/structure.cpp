// Serialised acceleration structures.
#include <new>

#include "bvh/build.h"
#include "fuzz/target.h"

namespace rl::fuzz {
namespace {

constexpr bvh::Version kVersion{{1}, {2}};

// Aligned, and no larger than asked for, so that the sanitizer sees any overrun.
class Storage : public std::span<std::byte> {
 public:
  explicit Storage(size_t size) : span(static_cast<std::byte*>(operator new(size, kAlignment)), size) {}
  Storage(const Storage&) = delete;
  ~Storage() { operator delete(data(), kAlignment); }

 private:
  static constexpr std::align_val_t kAlignment{bvh::kStorageAlignment};
};

std::string serialised(const Storage& structure) {
  std::string bytes(bvh::serialisedSize(structure.data()), 0);
  bvh::serialise(structure.data(), kVersion, reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

std::string built(const bvh::BuildInput& input, const Storage& storage) {
  WorkerPool pool(1);
  bvh::build(input, storage, Storage(bvh::sizesOf(input).buildScratch), pool).value();
  return serialised(storage);
}

std::vector<std::string> examples() {
  const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
  const bvh::BuildInput mesh{bvh::Level::Bottom, {{bvh::Triangles{corners}, 1}}};
  const Storage bottom(bvh::sizesOf(mesh).storage);
  const bvh::Instance instances[2] = {{.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                                       .mask = 0xff,
                                       .reference = reinterpret_cast<uintptr_t>(bottom.data())}};
  const bvh::BuildInput scene{bvh::Level::Top, {{bvh::Instances{instances}, 2}}};
  return {built(mesh, bottom), built(scene, Storage(bvh::sizesOf(scene).storage))};
}

bool accepts(std::string_view input) {
  // Vulkan passes no size, so the application answers for the one in the header.
  bvh::SerialHeader header{};
  if (input.copy(reinterpret_cast<char*>(&header), sizeof header) < sizeof header ||
      header.serialisedSize > input.size())
    return false;
  const Storage restored(std::min<size_t>(header.restoredSize, input.size()));
  if (!bvh::deserialise(reinterpret_cast<const std::byte*>(input.data()), kVersion, restored)) return false;
  const Storage clone(bvh::currentSize(restored.data()));
  bvh::copy(restored.data(), clone).value();
  const std::string again = serialised(clone);
  expect(again.size() == header.serialisedSize &&
             input.starts_with(again.substr(0, bvh::referenceOffset(header.referenceCount))),
         "a restored structure has another header");
  return true;
}

}  // namespace

const Target kTarget{RL_FUZZ_TARGET, examples, accepts};

}  // namespace rl::fuzz
