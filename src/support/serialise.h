// Values to bytes and back, for the same build of the project. A structure is taken apart by the compiler, so
// a new member cannot be forgotten: it is either written, or does not compile.
#pragma once

#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace rl {
namespace serialisation {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <class T>
concept NumberRange = std::ranges::contiguous_range<T> && Number<std::ranges::range_value_t<T>>;

template <class T, template <class...> class Template>
constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
constexpr bool kIs<Template<Arguments...>, Template> = true;

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
template <class T, class Visit>
void forEachMember(T& value, Visit visit) {
  static_assert(std::is_class_v<T>,
                "an address means nothing to another process: give its target an identity()");
  auto& [... members] = value;
  (visit(members), ...);
}
#pragma clang diagnostic pop

template <class T>
void write(std::string& bytes, const T& value) {
  auto writePart = [&](const auto& part) { serialisation::write(bytes, part); };
  if constexpr (Number<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (NumberRange<T>) {
    writePart(uint64_t(std::size(value)));
    bytes.append(reinterpret_cast<const char*>(std::data(value)), std::size(value) * sizeof value[0]);
  } else if constexpr (kIs<T, std::optional>) {
    writePart(value.has_value());
    if (value) writePart(*value);
  } else if constexpr (kIs<T, std::variant>) {
    writePart(value.index());
    std::visit(writePart, value);
  } else if constexpr (requires { value->identity(); }) {
    writePart(value->identity());
  } else if constexpr (std::ranges::range<T>) {
    writePart(uint64_t(std::size(value)));
    for (const auto& element : value) writePart(element);
  } else {
    forEachMember(value, writePart);
  }
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool hasMore() const { return !hasFailed_ && !rest_.empty(); }
  bool hasReadAll() const { return !hasFailed_ && rest_.empty(); }

  template <class T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = next<uint8_t>() != 0;
    } else if constexpr (Number<T>) {
      take(&value, sizeof value);
    } else if constexpr (kIs<T, std::optional>) {
      if (next<bool>()) read(value.emplace());
    } else if constexpr (std::ranges::range<T>) {
      readRange(value);
    } else {
      forEachMember(value, [&](auto& member) { read(member); });
    }
  }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

 private:
  template <class T>
  void readRange(T& range) {
    auto count = next<uint64_t>();
    if constexpr (requires { range.resize(count); })
      if (count <= rest_.size()) range.resize(count);
    hasFailed_ |= count != std::size(range);
    if constexpr (NumberRange<T>)
      take(std::data(range), std::size(range) * sizeof range[0]);
    else
      for (auto& element : range) read(element);
  }

  void take(void* to, size_t size) {
    hasFailed_ |= size > rest_.size();
    if (!hasFailed_) rest_.remove_prefix(rest_.copy(static_cast<char*>(to), size));
  }

  std::string_view rest_;
  bool hasFailed_ = false;
};

}  // namespace serialisation

// Different values of the same types give different bytes.
template <class... Values>
std::string serialise(const Values&... values) {
  std::string bytes;
  (serialisation::write(bytes, values), ...);
  return bytes;
}

// Fills values that are as yet empty. False unless the bytes hold just that much.
template <class... Values>
[[nodiscard]] bool deserialise(std::string_view bytes, Values&... values) {
  serialisation::Reader reader(bytes);
  (reader.read(values), ...);
  return reader.hasReadAll();
}

}  // namespace rl
