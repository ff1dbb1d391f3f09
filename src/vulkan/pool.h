#pragma once

#include <memory>
#include <unordered_map>

#include "vulkan/annotations.h"

namespace rl::vulkan {

// Owns command buffers or descriptor sets. They come from the heap, so a pool is never full or fragmented.
template <class Object>
class Pool {
 public:
  explicit Pool(Annotations& annotations) : annotations_(annotations) {}
  ~Pool() { freeAll(); }

  // `make(i)` gives the i-th object. If it throws, none is allocated and every handle is null.
  template <class Make>
  void allocate(std::span<Object*> handles, Make make) {
    std::ranges::fill(handles, nullptr);
    try {
      for (size_t i = 0; i < handles.size(); ++i) {
        std::unique_ptr<Object> object = make(i);
        handles[i] = object.get();
        objects_.emplace(handles[i], std::move(object));
      }
    } catch (...) {
      free(handles);
      std::ranges::fill(handles, nullptr);
      throw;
    }
  }

  void free(std::span<Object* const> handles) {
    for (Object* handle : handles) {
      annotations_.forgetObject(handle);
      objects_.erase(handle);
    }
  }

  void freeAll() {
    for (const auto& entry : objects_) annotations_.forgetObject(entry.first);
    objects_.clear();
  }

  template <class Visit>
  void forEach(Visit visit) {
    for (auto& entry : objects_) visit(*entry.second);
  }

 private:
  Annotations& annotations_;
  std::unordered_map<Object*, std::unique_ptr<Object>> objects_;
};

}  // namespace rl::vulkan
