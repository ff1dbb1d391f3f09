// The result type that all layers return.
#pragma once

#include <sstream>
#include <string>
#include <utility>
#include <variant>

namespace rl {

enum class ErrorKind { InvalidInput, Unsupported, OutOfMemory, DeviceLost, Internal };

struct Error {
  ErrorKind kind;
  std::string message;  // one line that names the cause, with no prefix and no full stop
};

template <class... Parts>
Error makeError(ErrorKind kind, const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return {kind, text.str()};
}

template <class... Parts>
Error invalidInput(const Parts&... parts) {
  return makeError(ErrorKind::InvalidInput, parts...);
}

template <class... Parts>
Error unsupported(const Parts&... parts) {
  return makeError(ErrorKind::Unsupported, parts...);
}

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

 private:
  std::variant<T, Error> content_;
};

// Success is `return {};`.
using Status = Result<std::monostate>;

}  // namespace rl

// Gives a Result's value, or returns its error from the enclosing function.
#define RL_TRY(...)                       \
  ({                                      \
    auto rlTried = (__VA_ARGS__);         \
    if (!rlTried) return rlTried.error(); \
    std::move(*rlTried);                  \
  })
