// Matching what users type against known names.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vusim {

std::string lower_case(std::string_view text);

// The candidate that `name` is most likely a slip for, if any is close enough.
std::optional<std::string> nearest_name(std::string_view name,
                                        const std::vector<std::string>& candidates);

}  // namespace vusim
