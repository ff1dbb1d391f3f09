// What the library's objects have in common.
#pragma once

#include <cstddef>
#include <memory>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>

#define RAYLATHE_API __attribute__((visibility("default")))

namespace raylathe {

// A reference to an object, which lives for as long as a handle or another object refers to it. Copies refer
// to the same object. A handle is never empty, not even after a move.
template <class State>
class Handle {
 public:
  explicit Handle(std::shared_ptr<State> state) : state_(std::move(state)) {}
  explicit Handle(std::nullptr_t) = delete;  // std::optional holds a handle that comes later
  Handle(const Handle&) = default;
  Handle& operator=(const Handle&) = default;

  bool operator==(const Handle&) const = default;

 protected:
  ~Handle() = default;

 private:
  // Of use only inside the library.
  friend State& stateOf(const Handle& handle) { return *handle.state_; }

  std::shared_ptr<State> state_;
};

// An array, vector or span of values that can be copied as bytes.
template <class R>
concept PlainRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                     std::is_trivially_copyable_v<std::ranges::range_value_t<R>>;

}  // namespace raylathe
