#include "sim/report/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace vusim {
namespace {

using JsonValue = nlohmann::ordered_json;

constexpr std::string_view kEndOfLongJson = "]}";

JsonValue json_number(double number) {
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number > 0 ? "inf" : "-inf";
  return number;
}

}  // namespace

struct Json::Tree {
  JsonValue value;
};

Json::Json(Tree&& tree) : tree_(std::make_unique<Tree>(std::move(tree))) {}
Json::Json() : Json(Tree{}) {}
Json::Json(std::string_view text) : Json(Tree{text}) {}
Json::Json(bool truth) : Json(Tree{truth}) {}
Json::Json(double number) : Json(Tree{json_number(number)}) {}
Json::Json(std::int64_t number) : Json(Tree{number}) {}
Json::Json(std::uint64_t number) : Json(Tree{number}) {}
Json::Json(const Json& other) : Json(Tree(*other.tree_)) {}
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  tree_ = std::move(other.tree_);
  return *this;
}

Json Json::object() { return Json(Tree{JsonValue::object()}); }
Json Json::array() { return Json(Tree{JsonValue::array()}); }
Json Json::from_text(const std::string& text) { return Json(Tree{JsonValue::parse(text)}); }

Json& Json::add(std::string_view key, Json value) {
  tree_->value[std::string(key)] = std::move(value.tree_->value);
  return *this;
}

Json& Json::push(Json value) {
  tree_->value.push_back(std::move(value.tree_->value));
  return *this;
}

// Scripts search for `"ok": true`, and the library writes that space only when it writes lines.
std::string Json::text() const {
  std::string text = tree_->value.dump(/*indent=*/0, ' ', /*ensure_ascii=*/true,
                                       JsonValue::error_handler_t::replace);
  for (auto at = text.find(",\n"); at != std::string::npos; at = text.find(",\n", at))
    text[++at] = ' ';
  std::erase(text, '\n');
  return text;
}

LongJson::LongJson(Json others, std::string_view key)
    : text_(others.add(key, Json::array()).text()) {
  text_.resize(text_.size() - kEndOfLongJson.size());
}

void LongJson::push(const Json& item) {
  if (!text_.ends_with('[')) text_ += ", ";
  text_ += item.text();
}

std::string LongJson::text() && { return std::move(text_.append(kEndOfLongJson)); }

}  // namespace vusim
