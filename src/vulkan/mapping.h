// Host memory whose addresses matter: for capture and replay, and for sparse resources.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "device/memory.h"

namespace rl::vulkan {

// A multiple of every kernel's page size.
constexpr uint64_t kSparseBlockSize = 64 << 10;

class Mapping : public Memory {
 public:
  enum class Kind {
    Private,
    Shareable,  // other mappings can show its pages, but the kernel may deny it huge ones
    Reserved,   // addresses for the pages of shareable mappings
  };

  // The kernel chooses the address if `hint` is 0 or taken.
  static Result<std::unique_ptr<Mapping>> make(uint64_t size, Kind kind, uint64_t hint);
  Mapping(const Mapping&) = delete;
  ~Mapping() override;

  std::byte* host() const override { return data_; }
  uint64_t address() const override { return reinterpret_cast<uint64_t>(data_); }

  // Puts blocks of `source` at `offset`, or zeros if it is null. They outlive the source.
  Status show(uint64_t offset, uint64_t size, const Mapping* source, uint64_t sourceOffset);

 private:
  Mapping() = default;

  bool holdsBlocks(uint64_t offset, uint64_t size) const;

  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

class AddressSpace {
 public:
  // `replay` is empty for any address, 0 for one that can be asked for later, and otherwise such an address.
  // Fails with ErrorKind::InvalidInput if that is taken.
  Result<std::unique_ptr<Mapping>> map(uint64_t size, Mapping::Kind kind,
                                       std::optional<uint64_t> replay = {});

 private:
  // The kernel puts programs and their other mappings far from here, and no address is handed out twice. So
  // a captured address is still free when it is replayed.
  std::atomic<uint64_t> next_ = uint64_t{1} << 45;
};

}  // namespace rl::vulkan
