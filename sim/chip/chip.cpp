#include "sim/chip/chip.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

#include "isa/diagnostics/spelling.h"
#include "isa/io/embedded_file.h"
#include "isa/io/files.h"
#include "sim/chip/figures.h"
#include "sim/chip/profile_file.h"

namespace vusim {

std::span<const EmbeddedFile> chip_profiles();

struct Chip::Data {
  std::string name;
  std::string base;
  std::vector<ChipParameter> parameters;
  ChipFigures figures;
};

namespace {

constexpr std::string_view kDefaultChipName = "910b";
constexpr std::string_view kProfileSuffix = ".toml";
constexpr std::string_view kDataCacheKey = "scalar.data_cache";
constexpr std::string_view kL2SizeKey = "l2.size";
// Each has a twin in `l2.`.
constexpr std::array<std::string_view, 3> kHbmKeys{"gm.read_rate", "gm.read_latency",
                                                   "gm.bandwidth"};
constexpr Bytes kMaxProfileBytes{std::int64_t{1} << 20};

struct UnitRange {
  std::string_view unit;
  ValueRange range;
};

// Wide enough for any what-if, and narrow enough that the longest run cannot overflow.
constexpr std::array kUnitRanges{
    UnitRange{"cycles", {0, 1'000'000}},
    UnitRange{"cycles/instruction", {1, 10'000}},
    UnitRange{"cycles/repeat", {1, 500}},
    UnitRange{"lanes/cycle", {1, 128}},
    UnitRange{"bytes/cycle", {0.01, 1'000'000, false}},
    UnitRange{"cycles/burst", {0, 10'000, false}},
    UnitRange{"cycles/step", {0, 1000, false}},
    UnitRange{"bytes/byte", {0.01, 100, false}},
    UnitRange{"KiB", {0, 1 << 20}},
    UnitRange{"MiB", {0, 1 << 14, false}},
    UnitRange{"slices", {1, 64}},
    UnitRange{"us", {0, 1'000'000, false}},
    UnitRange{"instructions", {0, 1'000'000}},
    UnitRange{"cores", {1, 256}},
    UnitRange{"MHz", {1, 100'000, false}},
};

Chip make_chip(std::string name, std::string base, std::vector<ChipParameter> parameters) {
  const ChipFigures figures = figures_from(parameters);
  return Chip(std::make_shared<const Chip::Data>(
      Chip::Data{std::move(name), std::move(base), std::move(parameters), figures}));
}

Diagnostic unknown_key(const std::vector<ChipParameter>& parameters, const ProfileEntry& entry) {
  std::vector<std::string> keys;
  keys.reserve(parameters.size());
  for (const ChipParameter& parameter : parameters) keys.push_back(parameter.key);
  const std::string& key = entry.parameter.key;
  std::optional<std::string> nearest = nearest_name(key, keys);
  for (const std::string& candidate : keys) {
    if (!nearest && candidate.ends_with("." + key)) nearest = candidate;
  }
  return diagnose(Code::Input, entry.place, fmt::format("the chip has no parameter `{}`", key),
                  nearest ? fmt::format("did you mean `{}`?", *nearest)
                          : "`vusim explain` lists the parameters");
}

std::optional<Diagnostic> change_parameter(std::vector<ChipParameter>& parameters,
                                           const ProfileEntry& entry) {
  const ChipParameter& change = entry.parameter;
  const auto old = std::ranges::find(parameters, change.key, &ChipParameter::key);
  if (old == parameters.end()) return unknown_key(parameters, entry);
  if (!change.unit.empty() && change.unit != old->unit) {
    return diagnose(Code::Input, entry.place,
                    fmt::format("`{}` counts {}, not {}", change.key, old->unit, change.unit),
                    fmt::format("give its value in {}", old->unit));
  }
  const ValueRange range = range_of(*old);
  const bool inside = change.value >= range.min && change.value <= range.max;
  if (!inside || (range.whole && change.value != std::floor(change.value))) {
    return diagnose(Code::Input, entry.place,
                    fmt::format("`{}` cannot be {}", change.key, change.value),
                    fmt::format("give a {}number from {} to {} ({})", range.whole ? "whole " : "",
                                range.min, range.max, old->unit));
  }
  old->value = change.value;
  old->tag = change.tag;
  old->source = change.source.empty() ? entry.place.file : change.source;
  return std::nullopt;
}

Expected<Chip> change_chip(const Chip& chip, std::string name, std::string base,
                           const std::vector<ProfileEntry>& changes) {
  std::vector<ChipParameter> parameters(chip.parameters().begin(), chip.parameters().end());
  Diagnostics errors;
  for (const ProfileEntry& change : changes) {
    if (auto error = change_parameter(parameters, change)) errors.push_back(std::move(*error));
  }
  if (!errors.empty()) return errors;
  return make_chip(std::move(name), std::move(base), std::move(parameters));
}

// A fault in what was compiled in is the build's, not the user's.
template <class T>
T built_in(Expected<T> made) {
  if (!made) throw std::logic_error("built-in chip profile: " + made.errors().front().message);
  return std::move(*made);
}

std::optional<ProfileFile> built_in_profile(std::string_view name) {
  const std::string file_name = lower_case(name) + std::string(kProfileSuffix);
  const EmbeddedFile* file = find_file(chip_profiles(), file_name);
  if (file == nullptr) return std::nullopt;
  return built_in(parse_profile(file_name, file->content));
}

std::optional<Chip> built_in_chip(std::string_view name) {
  if (name == kDefaultChipName) return default_chip();
  const std::optional<ProfileFile> profile = built_in_profile(name);
  if (!profile) return std::nullopt;
  return built_in(change_chip(default_chip(), profile->name, profile->name, profile->entries));
}

std::string built_in_chip_list() {
  std::string list;
  for (const std::string& name : built_in_chip_names()) list += (list.empty() ? "" : ", ") + name;
  return list;
}

// A profile that gives the cost of a scalar access to global memory, and knows of no data cache,
// means that cost for hits and misses alike.
void keep_flat_scalar_costs(ProfileFile& profile) {
  const auto sets = [&](std::string_view key) {
    return std::ranges::any_of(
        profile.entries, [&](const ProfileEntry& entry) { return entry.parameter.key == key; });
  };
  if (sets(kDataCacheKey) || !(sets("scalar.read_gm") || sets("scalar.write_gm"))) return;
  profile.entries.push_back({{.key = std::string(kDataCacheKey),
                              .tag = Tag::User,
                              .source = "the profile gives one cost for hits and misses"},
                             Place{}});
}

// Likewise, one that knows of no L2 means its figures of global memory for all traffic.
void keep_flat_memory_costs(ProfileFile& profile) {
  std::vector<ProfileEntry> twins;
  for (const ProfileEntry& entry : profile.entries) {
    const std::string& key = entry.parameter.key;
    if (key.starts_with("l2.")) return;
    if (std::ranges::count(kHbmKeys, key) == 0) continue;
    ProfileEntry& twin = twins.emplace_back(entry);
    twin.parameter.key = "l2" + key.substr(key.find('.'));
    twin.parameter.description.clear();
  }
  profile.entries.insert(profile.entries.end(), twins.begin(), twins.end());
}

Expected<Chip> read_chip_file(const std::string& path) {
  const Expected<std::string> text = read_text_file(path, kMaxProfileBytes);
  if (!text && path.find_first_of("./") == std::string::npos) {
    return diagnose(Code::Input, Place{}, fmt::format("there is no chip `{}`", path),
                    fmt::format("name one of {}, or a TOML file", built_in_chip_list()));
  }
  if (!text) return text.errors();
  Expected<ProfileFile> profile = parse_profile(path, *text);
  if (!profile) return profile.errors();
  keep_flat_scalar_costs(*profile);
  keep_flat_memory_costs(*profile);
  const std::optional<Chip> base =
      profile->base.empty() ? default_chip() : built_in_chip(profile->base);
  if (!base) {
    return diagnose(Code::Input, profile->base_place,
                    fmt::format("there is no built-in chip `{}`", profile->base),
                    fmt::format("name one of {}", built_in_chip_list()));
  }
  std::string name = profile->name.empty() ? path : profile->name;
  // The name goes into comments of generated code, which a line break would end.
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte < ' '; }, ' ');
  return change_chip(*base, std::move(name), base->name(), profile->entries);
}

std::string_view without_spaces(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

Expected<Chip> apply_setting(const Chip& chip, std::string_view setting) {
  const std::size_t equals = setting.find('=');
  const std::string_view number =
      equals == std::string_view::npos ? "" : without_spaces(setting.substr(equals + 1));
  const char* const end = number.data() + number.size();
  double value = 0;
  const std::from_chars_result parsed = std::from_chars(number.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    return diagnose(Code::Input, Place{}, fmt::format("`--set {}` gives no number", setting),
                    "write KEY=NUMBER, as in `--set latency.add=20`");
  }
  return chip.with(without_spaces(setting.substr(0, equals)), value);
}

}  // namespace

std::string_view name_of(Tag tag) {
  constexpr std::array<std::string_view, 5> kNames{"documented", "measured", "fitted", "assumed",
                                                   "user"};
  return kNames[static_cast<std::size_t>(tag)];
}

ValueRange range_of(const ChipParameter& parameter) {
  const auto* found = std::ranges::find(kUnitRanges, parameter.unit, &UnitRange::unit);
  return found == kUnitRanges.end() ? ValueRange{} : found->range;
}

const std::string& Chip::name() const { return data_->name; }
const std::string& Chip::base() const { return data_->base; }
int Chip::cores() const { return static_cast<int>(data_->figures.cores.value); }
double Chip::clock_mhz() const { return data_->figures.clock_mhz.value; }
std::span<const ChipParameter> Chip::parameters() const { return data_->parameters; }
const ChipFigures& Chip::figures() const { return data_->figures; }

const ChipParameter* Chip::find(std::string_view key) const {
  const auto found = std::ranges::find(data_->parameters, key, &ChipParameter::key);
  return found == data_->parameters.end() ? nullptr : &*found;
}

Expected<Chip> Chip::with(std::string_view key, double value, Tag tag, std::string source) const {
  const ChipParameter change{
      .key = std::string(key), .value = value, .tag = tag, .source = std::move(source)};
  return change_chip(*this, name(), base(), {ProfileEntry{change, Place{}}});
}

const Chip& default_chip() {
  static const Chip kChip = [] {
    ProfileFile profile = built_in_profile(kDefaultChipName).value();
    std::vector<ChipParameter> parameters;
    for (ProfileEntry& entry : profile.entries) parameters.push_back(std::move(entry.parameter));
    return make_chip(profile.name, profile.name, std::move(parameters));
  }();
  return kChip;
}

std::vector<std::string> built_in_chip_names() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : chip_profiles()) {
    names.emplace_back(file.name.substr(0, file.name.size() - kProfileSuffix.size()));
  }
  return names;
}

Expected<Chip> load_chip(const std::string& name_or_path,
                         const std::vector<std::string>& settings) {
  const std::optional<Chip> known = built_in_chip(name_or_path);
  Expected<Chip> chip = known ? Expected<Chip>(*known) : read_chip_file(name_or_path);
  for (const std::string& setting : settings) {
    if (chip) chip = apply_setting(*chip, setting);
  }
  return chip;
}

Chip with_changes_of(const Chip& chip, const Chip& other) {
  const Chip base = built_in_chip(other.base()).value();
  std::vector<ChipParameter> parameters(chip.parameters().begin(), chip.parameters().end());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const ChipParameter& changed = other.parameters()[index];
    if (changed.value != base.parameters()[index].value) parameters[index] = changed;
  }
  return make_chip(chip.name(), chip.base(), std::move(parameters));
}

std::string format_profile(const Chip& chip, const std::string& name) {
  const Chip base = built_in_chip(chip.base()).value();
  ProfileFile profile{.name = name, .base = base.name()};
  const auto differs = [&](std::string_view key) {
    const ChipParameter& parameter = *chip.find(key);
    return parameter.value != base.find(key)->value || parameter.source != base.find(key)->source;
  };
  const bool would_read_as_flat = differs("scalar.read_gm") || differs("scalar.write_gm");
  for (const ChipParameter& parameter : chip.parameters()) {
    if (differs(parameter.key) || (parameter.key == kDataCacheKey && would_read_as_flat) ||
        (parameter.key == kL2SizeKey && std::ranges::any_of(kHbmKeys, differs))) {
      profile.entries.push_back({parameter, Place{}});
    }
  }
  return print_profile(profile);
}

}  // namespace vusim
