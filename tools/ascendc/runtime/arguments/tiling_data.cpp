#include "tools/ascendc/runtime/arguments/tiling_data.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/diagnostics/spelling.h"

namespace vusim::abi {
namespace {

constexpr std::int64_t kSavedTilingAlignment = 8;

bool mentions_tiling(std::string_view name) {
  return lower_case(name).find("tiling") != std::string::npos;
}

std::ptrdiff_t names_in_common(const LaunchValue& value, const Layout& layout) {
  return std::ranges::count_if(value.fields, [&](const LaunchValue& field) {
    return std::ranges::count(layout.fields, field.name, &Layout::Field::name) > 0;
  });
}

}  // namespace

Misfit no_debug_information(const LaunchValue& value) {
  return {value.column, "the kernel has no debug information, from which its fields are known",
          "compile it again, and do not strip it"};
}

TilingData::TilingData(const Library& library, const Kernel& kernel, std::size_t parameter,
                       const LaunchValue& value, AddressOf address_of)
    : library_(library),
      kernel_(kernel),
      parameter_(parameter),
      value_(value),
      address_of_(std::move(address_of)) {}

const std::vector<LayoutRef>& TilingData::plain_structs() const {
  return plain_structs_beside(reinterpret_cast<const void*>(kernel_.run));
}

bool TilingData::is_chosen(const Layout& layout) const {
  const std::string& chosen = library_.chosen_struct;
  return chosen == layout.name || chosen.ends_with("::" + layout.name);
}

ValueBytes TilingData::lay_out() {
  if (value_.kind == LaunchValue::Kind::Packed) return bytes_as({});
  if (parameter().anchor != nullptr) {
    laid_out_as_ = layout_of(parameter().anchor);
    return laid_out_as_ ? bytes_as(*laid_out_as_) : no_debug_information(value_);
  }
  // Should the kernel read it as another of these, `read_as` lays it out again.
  std::vector<LayoutRef> named;
  std::ranges::copy_if(plain_structs(), std::back_inserter(named),
                       [&](const LayoutRef& layout) { return is_chosen(*layout); });
  for (const StructType type : library_.tiling_structs) {
    if (LayoutRef layout = layout_of(type.anchor)) named.push_back(std::move(layout));
  }
  for (const LayoutRef& layout : named) {
    ValueBytes bytes = bytes_as(*layout);
    laid_out_as_ = layout;
    if (!std::holds_alternative<Misfit>(bytes)) return bytes;
  }
  if (!named.empty() && names_in_common(value_, *named.front()) > 0) return nearest_misfit(named);

  // A kernel that casts the pointer itself names no struct, so only one may suit the fields.
  std::optional<std::vector<std::byte>> found;
  for (const LayoutRef& layout : plain_structs()) {
    const ValueBytes bytes = bytes_as(*layout);
    const auto* fitted = std::get_if<std::vector<std::byte>>(&bytes);
    if (fitted == nullptr) continue;
    if (found && *found != *fitted) {
      return Misfit{value_.column,
                    fmt::format("the fields of {} suit both {} and {}", name(), laid_out_as_->name,
                                layout->name),
                    "name the struct with the option --tiling-struct"};
    }
    found = *fitted;
    laid_out_as_ = layout;
  }
  if (found) return std::move(*found);
  return nearest_misfit(named.empty() ? plain_structs() : named);
}

Misfit TilingData::nearest_misfit(const std::vector<LayoutRef>& candidates) const {
  if (candidates.empty()) {
    return {value_.column,
            fmt::format("{} is given fields, but the kernel uses no struct of numbers", name()),
            "read it with GET_TILING_DATA_WITH_STRUCT, or pass a buffer"};
  }
  const LayoutRef nearest = std::ranges::max(candidates, {}, [&](const LayoutRef& layout) {
    return std::pair(names_in_common(value_, *layout), mentions_tiling(layout->name));
  });
  return std::get<Misfit>(bytes_as(*nearest));
}

void TilingData::set_memory(const void* start, std::size_t size, bool padded) {
  start_ = start;
  size_ = size;
  padded_ = padded;
}

std::variant<const void*, Misfit> TilingData::read_as(StructType type) {
  if (type.size > largest_read_.size) largest_read_ = type;
  if (!laid_out_as_) {
    if (type.size > size_) return wrong_size(type.size, layout_of(type.anchor));
    return start_;
  }
  const LayoutRef layout = layout_of(type.anchor);
  if (!layout) return no_debug_information(value_);
  // A kernel may read the common start of several structs first, to tell which it has.
  const bool is_start = !layout->leading.empty() && type.size < size_ &&
                        std::ranges::count(laid_out_as_->leading, layout->leading.front()) > 0;
  if (layout == laid_out_as_ || is_start) return start_;
  if (!in_other_structs_.contains(type.anchor)) {
    ValueBytes bytes = bytes_as(*layout);
    if (auto* misfit = std::get_if<Misfit>(&bytes)) return std::move(*misfit);
    in_other_structs_[type.anchor] = std::get<std::vector<std::byte>>(std::move(bytes));
  }
  return in_other_structs_[type.anchor].data();
}

bool TilingData::has_size_of(std::size_t size) const {
  const std::size_t saved = align_up(static_cast<std::int64_t>(size), kSavedTilingAlignment);
  return size_ == size || (padded_ && size_ == saved);
}

std::optional<Misfit> TilingData::check_before() const {
  if (laid_out_as_ || !mentions_tiling(name())) return std::nullopt;
  if (parameter().anchor != nullptr) {
    // The pointer may be to several, one for each core.
    if (size_ % parameter().size == 0 || has_size_of(parameter().size)) return std::nullopt;
    return wrong_size(parameter().size, layout_of(parameter().anchor));
  }
  if (!library_.tiling_structs.empty()) return std::nullopt;
  LayoutRef meant;
  for (const LayoutRef& layout : plain_structs()) {
    if (library_.chosen_struct.empty() ? !mentions_tiling(layout->name) : !is_chosen(*layout)) {
      continue;
    }
    if (has_size_of(layout->size)) return std::nullopt;
    if (!meant || layout->size > meant->size) meant = layout;
  }
  return meant ? std::optional(wrong_size(meant->size, meant)) : std::nullopt;
}

std::optional<Misfit> TilingData::check_after() const {
  if (laid_out_as_ || largest_read_.size == 0 || largest_read_.size > size_) return std::nullopt;
  const auto suits = [&](StructType type) {
    if (!has_size_of(type.size)) return false;
    if (type.size == largest_read_.size) return true;
    const LayoutRef whole = layout_of(type.anchor);
    const LayoutRef read = layout_of(largest_read_.anchor);
    return whole && read && std::ranges::count(whole->leading, read->name) > 0;
  };
  if (std::ranges::any_of(library_.tiling_structs, suits)) return std::nullopt;
  return wrong_size(largest_read_.size, layout_of(largest_read_.anchor));
}

Misfit TilingData::wrong_size(std::size_t size, const LayoutRef& layout) const {
  return {value_.column,
          fmt::format("{} has {} bytes, but the kernel reads it as {}, which has {}", name(), size_,
                      layout ? layout->name : "a struct", size),
          layout ? fmt::format("give it by field, as {{NAME=VALUE, ...}}; the fields are {}",
                               field_list(*layout))
                 : "give each of its fields"};
}

}  // namespace vusim::abi
