// Builds JSON documents, without making every file compile nlohmann-json.
//
//   Json plan = Json::document(true).add("cycles", cycles).add("candidates", candidates);
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "isa/numbers/units.h"

namespace vusim {

inline constexpr int kJsonFormat = 1;

class Json {
 public:
  Json();  // null
  // Bytes that are not UTF-8 become U+FFFD.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  Json(bool truth);
  // NaN and the infinities become the strings "nan", "inf" and "-inf".
  Json(double number);
  Json(std::int64_t number);
  Json(std::uint64_t number);
  template <std::integral Integer>
  Json(Integer number)
      : Json(std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>{number}) {}
  template <class Tag>
  Json(Quantity<Tag> quantity) : Json(quantity.count()) {}
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(Json other) noexcept;
  ~Json();

  static Json object();
  static Json array();
  // The object that every command's document starts as: its format and whether all is well.
  static Json document(bool ok) { return object().add("format", kJsonFormat).add("ok", ok); }
  // `text` must come from `text()`, as it does from another process.
  static Json from_text(const std::string& text);

  // Appends a member to an object.
  Json& add(std::string_view key, Json value);
  // Appends an element to an array.
  Json& push(Json value);

  // One line of ASCII, without a line end.
  [[nodiscard]] std::string text() const;

 private:
  struct Tree;
  explicit Json(Tree&& tree);

  std::unique_ptr<Tree> tree_;
};

// An object whose last member is a list of millions, which as a tree would take ten times the
// memory of its text. Each item is written as it comes.
class LongJson {
 public:
  LongJson(Json others, std::string_view key);

  void push(const Json& item);
  [[nodiscard]] std::string text() &&;

 private:
  std::string text_;
};

}  // namespace vusim
