// The buffers and acceleration structures that shaders may use, in checking mode. Thread-safe.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "device/memory.h"

namespace rl::debug {

// The buffers at one moment.
class BufferMap {
 public:
  // In the order of their addresses.
  void add(MemoryRange buffer);

  // A buffer that holds all of the access.
  std::optional<MemoryRange> find(MemoryRange access) const;

  // The nearest that starts at or before the address.
  std::optional<MemoryRange> before(uint64_t address) const;

 private:
  std::vector<MemoryRange> buffers_;  // none lies within another
};

class LiveObjects {
 public:
  // An object lives until this is destroyed, which must be before the session is.
  using Life = std::shared_ptr<void>;

  // Buffers may overlap.
  [[nodiscard]] Life addBuffer(MemoryRange buffer);
  std::shared_ptr<const BufferMap> buffers();

  // For an interface that has handles of structures. Several may name one address.
  [[nodiscard]] Life addStructure(uint64_t address);

  void noteBuilt(uint64_t address);

  // What is wrong with using a structure, as in "was destroyed". Empty if nothing is.
  std::string faultOfStructure(uint64_t address);

  // The same, and a top level's bottom levels must be sound too.
  std::string faultOfScene(uint64_t address);

  // All that lies in the memory is gone.
  void clear(MemoryRange memory);

 private:
  enum class State { Unbuilt, Built, Destroyed };

  struct Structure {
    State state = State::Unbuilt;
    uint32_t handles = 0;
    uint64_t soundInEra = 0;  // of its bottom levels
  };

  std::string faultOf(uint64_t address) const;
  std::string faultWithin(uint64_t address);

  std::mutex mutex_;
  std::map<std::pair<uint64_t, uint64_t>, uint64_t> buffers_;  // sizes, by address and serial number
  uint64_t serial_ = 0;
  std::shared_ptr<const BufferMap> bufferMap_;  // null if it is out of date
  std::map<uint64_t, Structure> structures_;
  uint64_t era_ = 1;  // ends when any structure changes
};

}  // namespace rl::debug
