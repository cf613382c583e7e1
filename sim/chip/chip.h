// A chip profile: every figure of the timing model, each with its unit, standing and source.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isa/diagnostics/diagnostic.h"

namespace vusim {

// How a figure is known. `User` marks one changed by `--set`, or by a file that gives no tag.
enum class Tag : std::uint8_t { Documented, Measured, Fitted, Assumed, User };

std::string_view name_of(Tag tag);

struct ChipParameter {
  std::string key;
  double value = 0;
  std::string unit;
  Tag tag = Tag::Assumed;
  std::string source;
  std::string description;
};

// The values that a parameter can take, which follow from its unit.
struct ValueRange {
  double min = 0;
  double max = 0;
  bool whole = true;
};

ValueRange range_of(const ChipParameter& parameter);

// The same figures, typed, as the cost functions and the timing model read them.
struct ChipFigures;

// Immutable, and cheap to copy.
class Chip {
 public:
  struct Data;
  explicit Chip(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  [[nodiscard]] const std::string& name() const;
  // The built-in profile that this one is, or was derived from.
  [[nodiscard]] const std::string& base() const;
  [[nodiscard]] int cores() const;
  [[nodiscard]] double clock_mhz() const;
  [[nodiscard]] std::span<const ChipParameter> parameters() const;
  // Null if there is none.
  [[nodiscard]] const ChipParameter* find(std::string_view key) const;
  [[nodiscard]] const ChipFigures& figures() const;

  // A copy with one value changed. An unknown key or an impossible value is an `input` error.
  [[nodiscard]] Expected<Chip> with(std::string_view key, double value, Tag tag = Tag::User,
                                    std::string source = "--set") const;

 private:
  std::shared_ptr<const Data> data_;
};

// The built-in `910b`.
const Chip& default_chip();
std::vector<std::string> built_in_chip_names();
// A built-in profile's name or a TOML file's path, then each `KEY=VALUE` of `settings`.
Expected<Chip> load_chip(const std::string& name_or_path,
                         const std::vector<std::string>& settings = {});
// `chip`, with every parameter that `other` changes in its own base.
Chip with_changes_of(const Chip& chip, const Chip& other);
// A profile called `name` that states what `chip` changes in its base; `load_chip` reads it.
std::string format_profile(const Chip& chip, const std::string& name);

}  // namespace vusim
