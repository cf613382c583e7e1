#include "sim/chip/profile_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "isa/io/text.h"

namespace vusim {
namespace {

// The TOML parser recurses once for each part of a dotted key, and has no limit of its own.
constexpr std::ptrdiff_t kMaxDots = 4000;
constexpr std::array kTags{Tag::Documented, Tag::Measured, Tag::Fitted, Tag::Assumed, Tag::User};
constexpr std::array<std::string_view, 5> kFields{"value", "unit", "tag", "source", "description"};

class ProfileReader {
 public:
  ProfileReader(const std::string& path, std::string_view text) : path_(path) {
    while (!text.empty()) {
      const std::size_t end = std::min(text.find('\n'), text.size() - 1);
      lines_.push_back(text.substr(0, text[end] == '\n' ? end : end + 1));
      text.remove_prefix(end + 1);
    }
  }

  Expected<ProfileFile> read(const toml::table& root) {
    for (const auto& [key, node] : root) read_top_level(key.str(), node);
    std::ranges::stable_sort(profile_.entries, {},
                             [](const ProfileEntry& entry) { return entry.place.line; });
    if (!errors_.empty()) return std::move(errors_);
    return std::move(profile_);
  }

  [[nodiscard]] Place place_at(const toml::source_region& region) const {
    const std::size_t line = region.begin.line;
    const bool known = line >= 1 && line <= lines_.size();
    return {path_, static_cast<int>(line), static_cast<int>(region.begin.column),
            std::string(known ? lines_[line - 1] : "")};
  }

 private:
  void read_top_level(std::string_view key, const toml::node& node) {
    if (key == "format") {
      if (node.value_exact<std::int64_t>() == kProfileFormat) return;
      fail(node, fmt::format("this vusim reads chip profiles of format {} only", kProfileFormat),
           fmt::format("write `format = {}`, or use a newer vusim", kProfileFormat));
    } else if (key == "name") {
      profile_.name = text_of(key, node);
    } else if (key == "base") {
      profile_.base = text_of(key, node);
      profile_.base_place = place_at(node.source());
    } else {
      read_parameters(std::string(key), node);
    }
  }

  // A number is a parameter's value, and a table is one parameter's fields or a group of them.
  void read_parameters(const std::string& key, const toml::node& node) {
    const toml::table* table = node.as_table();
    if (table == nullptr) return add({.key = key}, node);
    if (std::ranges::any_of(kFields, [&](auto field) { return table->contains(field); })) {
      return read_fields(key, *table);
    }
    for (const auto& [part, child] : *table) {
      read_parameters(key + "." + std::string(part.str()), child);
    }
  }

  void read_fields(const std::string& key, const toml::table& fields) {
    for (const auto& [field, node] : fields) {
      if (std::ranges::find(kFields, field.str()) != kFields.end()) continue;
      fail(node, fmt::format("`{}` has no field `{}`", key, field.str()),
           "a parameter has a value, a unit, a tag, a source and a description");
    }
    const toml::node* value = fields.get("value");
    if (value == nullptr) {
      return fail(fields, fmt::format("`{}` has no value", key), "add `value = NUMBER`");
    }
    const auto text = [&](std::string_view field) {
      return fields.contains(field) ? text_of(field, *fields.get(field)) : std::string();
    };
    add({.key = key,
         .unit = text("unit"),
         .source = text("source"),
         .description = text("description")},
        *value, fields.contains("tag") ? tag_of(*fields.get("tag")) : Tag::User);
  }

  void add(ChipParameter parameter, const toml::node& value, Tag tag = Tag::User) {
    if (!value.is_number()) {
      return fail(value, fmt::format("the value of `{}` is not a number", parameter.key),
                  "write a number, without quotes or a unit");
    }
    parameter.value = value.is_integer() ? static_cast<double>(value.as_integer()->get())
                                         : value.as_floating_point()->get();
    parameter.tag = tag;
    profile_.entries.push_back({std::move(parameter), place_at(value.source())});
  }

  Tag tag_of(const toml::node& node) {
    for (const Tag tag : kTags) {
      if (node.value_exact<std::string_view>() == name_of(tag)) return tag;
    }
    fail(node, "this is not a tag", R"(write "documented", "measured", "fitted" or "assumed")");
    return Tag::User;
  }

  std::string text_of(std::string_view key, const toml::node& node) {
    if (node.is_string()) return node.as_string()->get();
    fail(node, fmt::format("`{}` must be text", key), "put it in double quotes");
    return {};
  }

  void fail(const toml::node& node, std::string message, std::string fix) {
    errors_.push_back(
        diagnose(Code::Input, place_at(node.source()), std::move(message), std::move(fix)));
  }

  const std::string& path_;
  std::vector<std::string_view> lines_;
  ProfileFile profile_;
  Diagnostics errors_;
};

// TOML wants even its comments in UTF-8, so those in another encoding are left out.
Expected<std::string> utf8_toml(const std::string& path, std::string_view text) {
  std::string kept;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(line.size());
    const std::string_view used = is_utf8(line) ? line : line.substr(0, line.find('#'));
    if (!is_utf8(used) || (used != line && std::ranges::count(used, '"') % 2 == 1)) {
      return encoding_error({path, number, 0, std::string(line)});
    }
    kept.append(used).append(text.substr(0, 1));
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  return kept;
}

// `latency.add` is the table `add` in the table `latency`.
toml::table& table_at(toml::table& root, std::string_view key) {
  const std::size_t dot = key.find('.');
  toml::table& table = *root.emplace<toml::table>(key.substr(0, dot)).first->second.as_table();
  return dot == std::string_view::npos ? table : table_at(table, key.substr(dot + 1));
}

// The writer gives every number either six digits or seventeen.
bool fits_six_digits(const ProfileEntry& entry) {
  return std::stod(fmt::format("{:.6g}", entry.parameter.value)) == entry.parameter.value;
}

}  // namespace

Expected<ProfileFile> parse_profile(const std::string& path, std::string_view text) {
  if (std::ranges::count(text, '.') > kMaxDots) {
    return diagnose(Code::Limit, Place{path},
                    fmt::format("a chip profile may hold at most {} dots", kMaxDots),
                    "state only the parameters that differ from the base");
  }
  const Expected<std::string> utf8 = utf8_toml(path, text);
  if (!utf8) return utf8.errors();
  ProfileReader reader(path, text);
  try {
    return reader.read(toml::parse(*utf8));
  } catch (const toml::parse_error& error) {
    return diagnose(Code::Input, reader.place_at(error.source()),
                    fmt::format("this is not TOML: {}", error.description()),
                    "a chip profile has lines such as `latency.add = 20`");
  }
}

std::string print_profile(const ProfileFile& profile) {
  toml::table root{{"format", kProfileFormat}, {"name", profile.name}, {"base", profile.base}};
  for (const ProfileEntry& entry : profile.entries) {
    const ChipParameter& parameter = entry.parameter;
    table_at(root, parameter.key) = toml::table{{"value", parameter.value},
                                                {"unit", parameter.unit},
                                                {"tag", name_of(parameter.tag)},
                                                {"source", parameter.source}};
  }
  toml::format_flags flags = toml::format_flags::allow_unicode_strings;
  if (std::ranges::all_of(profile.entries, fits_six_digits)) {
    flags |= toml::format_flags::relaxed_float_precision;
  }
  std::ostringstream text;
  text << toml::toml_formatter(root, flags) << '\n';
  return text.str();
}

}  // namespace vusim
