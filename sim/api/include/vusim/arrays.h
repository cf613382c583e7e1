// Typed arrays: what the functions of <vusim/commands.h> take and give. Elements are dense, row
// after row, and are never converted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace vusim::api {

enum class Type : std::uint8_t { F16, F32, Bf16, I8, U8, I16, U16, I32, U32, I64 };

// C++17 has no 16-bit reals, so these hold their bits.
struct Half {
  std::uint16_t bits = 0;
};
struct Bfloat16 {
  std::uint16_t bits = 0;
};

template <class T>
constexpr Type type_of() {
  if constexpr (std::is_same_v<T, Half>) return Type::F16;
  if constexpr (std::is_same_v<T, float>) return Type::F32;
  if constexpr (std::is_same_v<T, Bfloat16>) return Type::Bf16;
  if constexpr (std::is_integral_v<T>) {
    static_assert(std::is_signed_v<T> || sizeof(T) < 8, "no buffer holds u64: use std::int64_t");
    if (sizeof(T) == 1) return std::is_signed_v<T> ? Type::I8 : Type::U8;
    if (sizeof(T) == 2) return std::is_signed_v<T> ? Type::I16 : Type::U16;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? Type::I32 : Type::U32;
  } else {
    static_assert(
        std::is_same_v<T, Half> || std::is_same_v<T, float> || std::is_same_v<T, Bfloat16>,
        "a buffer's reals are Half, Bfloat16 or float");
  }
  return Type::I64;
}

using Dimensions = std::vector<std::int64_t>;

// The caller's own elements, which must outlive the call. A launch writes into those that are not
// const.
struct Span {
  Type type = Type::U8;
  Dimensions shape;
  const void* data = nullptr;
  bool writable = false;

  Span() = default;
  template <class T>
  Span(T* first, Dimensions dimensions)
      : type(type_of<std::remove_const_t<T>>()),
        shape(std::move(dimensions)),
        data(first),
        writable(!std::is_const_v<T>) {}
  // All of a std::vector, a std::array or a std::span, as one dimension.
  template <class Range, class = decltype(std::data(std::declval<Range&>())),
            class = std::enable_if_t<!std::is_convertible_v<Range&, const char*>>>
  Span(Range& range) : Span(std::data(range), {static_cast<std::int64_t>(std::size(range))}) {}
};

// Elements that the library gives.
struct Array {
  Type type = Type::U8;
  Dimensions shape;
  std::vector<std::byte> bytes;

  // Throws std::invalid_argument unless T is the elements' type.
  template <class T>
  [[nodiscard]] std::vector<T> as() const {
    if (type_of<T>() != type) throw std::invalid_argument("the array's elements have another type");
    std::vector<T> elements(bytes.size() / sizeof(T));
    if (!bytes.empty())
      std::memcpy(static_cast<void*>(elements.data()), bytes.data(), bytes.size());
    return elements;
  }
};

}  // namespace vusim::api
