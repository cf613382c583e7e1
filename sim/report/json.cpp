#include "sim/report/json.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace vusim {
namespace {

std::string serialised(const nlohmann::json& value) {
  return value.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/true,
                    nlohmann::json::error_handler_t::replace);
}

bool needs_no_escape(char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

// Nearly every string is a plain name, and a sweep writes millions of them.
void append_json_string(std::string& out, std::string_view text) {
  if (!std::ranges::all_of(text, needs_no_escape)) {
    out += serialised(std::string(text));
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

}  // namespace

Json::Json(std::string_view text) : text_() { append_json_string(text_, text); }

Json::Json(double number) {
  if (std::isnan(number)) {
    *this = Json("nan");
  } else if (std::isinf(number)) {
    *this = Json(number > 0 ? "inf" : "-inf");
  } else {
    text_ = serialised(number);
  }
}

Json Json::from_text(std::string text) {
  Json json;
  json.text_ = std::move(text);
  return json;
}

Json& Json::add(std::string_view key, const Json& value) {
  reopen();
  append_json_string(text_, key);
  text_ += ": ";
  text_ += value.text_;
  text_ += '}';
  return *this;
}

Json& Json::push(const Json& value) {
  reopen();
  text_ += value.text_;
  text_ += ']';
  return *this;
}

void Json::reopen() {
  text_.pop_back();
  if (text_.size() > 1) text_ += ", ";
}

}  // namespace vusim
