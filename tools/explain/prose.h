// Cutting up and laying out the project's own texts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vusim::explain {

// The pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// Paragraphs, which blank lines part, each wrapped anew to the page.
std::string paragraphs(std::string_view text, int indent = 2);
// Lines that keep their layout, such as a program's.
std::string indented(std::string_view text, int indent = 2);

}  // namespace vusim::explain
