// Whatever can fail returns a Result: a value, or the error that took its place.
#pragma once

#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace raylathe {

enum class ErrorKind { InvalidInput, Unsupported, OutOfMemory, DeviceLost, Internal };

struct Error {
  ErrorKind kind;
  std::string message;  // names the cause, with no prefix and no full stop
};

template <class T>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(Error error) : content_(std::move(error)) {}
  template <class U = T>
    requires std::is_convertible_v<U&&, T>
  Result(U&& value) : content_(std::in_place_index<0>, std::forward<U>(value)) {}

  explicit operator bool() const { return content_.index() == 0; }
  T& operator*() & { return std::get<0>(content_); }
  const T& operator*() const& { return std::get<0>(content_); }
  T&& operator*() && { return std::get<0>(std::move(content_)); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Error& error() const { return std::get<1>(content_); }

  // For callers that prefer exceptions: throws std::runtime_error with the error's message.
  T value() && {
    if (!*this) throw std::runtime_error(error().message);
    return *std::move(*this);
  }

 private:
  std::variant<T, Error> content_;
};

// Success is `return {};`.
using Status = Result<std::monostate>;

}  // namespace raylathe
