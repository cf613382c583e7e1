// Builds JSON documents. A value is held as its text, so one made in another process is cheap to
// take in.
//
//   Json plan = Json::document(true).add("cycles", cycles).add("candidates", candidates);
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "isa/numbers/units.h"

namespace vusim {

inline constexpr int kJsonFormat = 1;

class Json {
 public:
  Json() = default;  // null
  // Bytes that are not UTF-8 become U+FFFD.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool truth) : text_(truth ? "true" : "false") {}
  // NaN and the infinities become the strings "nan", "inf" and "-inf".
  Json(double number);
  template <std::integral Integer>
  Json(Integer number) : text_(std::to_string(number)) {}
  template <class Tag>
  Json(Quantity<Tag> quantity) : Json(quantity.count()) {}

  static Json object() { return from_text("{}"); }
  static Json array() { return from_text("[]"); }
  // The object that every command's document starts as: its format and whether all is well.
  static Json document(bool ok) { return object().add("format", kJsonFormat).add("ok", ok); }
  // `text` must come from `text()`.
  static Json from_text(std::string text);

  // Appends a member to an object.
  Json& add(std::string_view key, const Json& value);
  // Appends an element to an array.
  Json& push(const Json& value);

  // One line of ASCII, without a line end.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  // Takes off the closing bracket, and puts a comma after the last item if there is one.
  void reopen();

  std::string text_ = "null";
};

}  // namespace vusim
