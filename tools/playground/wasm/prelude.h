// Precompiled, and put before every source of vusim's. It makes up for what differs here from the
// 64-bit systems with libstdc++ that the sources are written for.
#pragma once

#include <version>

// The iterators of these are pointers there.
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY
#undef _LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <sstream>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

namespace std {

// `std::ssize` gives an `int64_t` there.
template <class A, class B>
concept SizeAndInt64 = (is_same_v<A, ptrdiff_t> && is_same_v<B, int64_t>) ||
                       (is_same_v<A, int64_t> && is_same_v<B, ptrdiff_t>);

template <class A, SizeAndInt64<A> B>
constexpr int64_t min(A a, B b) {
  return b < a ? b : a;
}

template <class A, SizeAndInt64<A> B>
constexpr int64_t max(A a, B b) {
  return a < b ? b : a;
}

// Emscripten 4.0.9's libc++ has it only for integers.
inline from_chars_result from_chars(const char* first, const char* last, double& value) {
  const auto [end, error] = fast_float::from_chars(first, last, value);
  // This version of fast_float does not report a number that leaves the range.
  const string_view text(first, end - first);
  const string_view digits = text.substr(0, text.find_first_of("eE"));
  const bool is_lost =
      (isinf(value) || value == 0) && digits.find_first_of("123456789") != string_view::npos;
  return {end, error == errc{} && is_lost ? errc::result_out_of_range : error};
}

}  // namespace std
