#include "tools/explain/prose.h"

#include "sim/report/text.h"

namespace vusim::explain {

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
  return pieces;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  const std::vector<std::string_view> pieces = split(text, from);
  return join({pieces.begin(), pieces.end()}, to);
}

std::string paragraphs(std::string_view text, int indent) {
  std::vector<std::string> wrapped;
  for (const std::string_view paragraph : split(text, "\n\n")) {
    wrapped.push_back(std::string(indent, ' ') + wrap(replace_all(paragraph, "\n", " "), indent));
  }
  return join(wrapped, "\n");
}

std::string indented(std::string_view text, int indent) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  std::string lines;
  for (const std::string_view line : split(text, "\n")) {
    lines.append(line.empty() ? 0 : indent, ' ').append(line).push_back('\n');
  }
  return lines;
}

}  // namespace vusim::explain
