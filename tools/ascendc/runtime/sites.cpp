#include "tools/ascendc/runtime/sites.h"

#include <algorithm>
#include <cctype>

#include "isa/asm/parse/comments.h"

namespace vusim::abi {
namespace {

std::map<std::string_view, std::string_view>& source_texts() {
  static std::map<std::string_view, std::string_view> texts;
  return texts;
}

std::string_view source_line(std::string_view path, int number) {
  const auto found = source_texts().find(path);
  std::string_view rest = found != source_texts().end() && number >= 1 ? found->second : "";
  for (; number > 1 && !rest.empty(); --number) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return rest.substr(0, rest.find('\n'));
}

bool is_name_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

// The last identifier that is outside square brackets and before any offset.
std::string last_name(std::string_view text) {
  text = text.substr(0, text.find_first_of("[+="));
  std::string name;
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    std::size_t end = begin;
    while (end < text.size() && is_name_character(text[end])) ++end;
    if (end > begin && !std::isdigit(static_cast<unsigned char>(text[begin]))) {
      name = text.substr(begin, end - begin);
    }
    begin = end;
  }
  return name;
}

}  // namespace

bool note_source(const char* path, const char* text) {
  return source_texts().try_emplace(path, text).second;
}

void forget_sources() { source_texts().clear(); }

SiteId Sites::find(Caller at) {
  const auto [cached, new_address] = by_address_.try_emplace({at.file(), at.line()});
  if (!new_address) return cached->second;
  const auto [entry, new_line] = by_name_.try_emplace({at.file(), at.line()});
  if (new_line) entry->second = table_->add(read_site(at));
  return cached->second = entry->second;
}

SiteId Sites::allowing(SiteId id, Code code) {
  const auto [entry, first] = waivers_.try_emplace({id, code});
  if (first) {
    Site site = (*table_)[id];
    site.allowed.emplace_back(info(code).name);
    entry->second = table_->add(std::move(site));
  }
  return entry->second;
}

bool Sites::allows(SiteId id, Code code) const {
  return std::ranges::count((*table_)[id].allowed, info(code).name) > 0;
}

Site read_site(Caller at) {
  Site site{.file = at.file(), .line = at.line(), .function = at.function()};
  site.text = source_line(site.file, site.line);
  site.column = static_cast<int>(site.text.find_first_not_of(" \t") + 1);
  site.comment_at = site.text.find("//");
  const std::size_t comment = std::min(site.comment_at, site.text.find("/*"));
  if (comment != std::string::npos) site.allowed = vasm::allowed_codes(site.text.substr(comment));
  return site;
}

std::vector<std::string> names_in_list(std::string_view list) {
  std::vector<std::string> names;
  int depth = 0;
  std::size_t begin = 0;
  for (std::size_t index = 0; index < list.size(); ++index) {
    const char c = list[index];
    const bool arrow = index > 0 && list.substr(index - 1, 2) == "->";
    if (std::string_view("([{<").find(c) != std::string_view::npos) ++depth;
    if (std::string_view(")]}>").find(c) != std::string_view::npos && !arrow) --depth;
    if (c != ',' || depth != 0) continue;
    names.push_back(last_name(list.substr(begin, index - begin)));
    begin = index + 1;
  }
  names.push_back(last_name(list.substr(begin)));
  return names;
}

std::string declared_name(std::string_view line) {
  constexpr std::string_view kInit = "InitBuffer(";
  if (const std::size_t call = line.find(kInit); call != std::string_view::npos) {
    return names_in_list(line.substr(call + kInit.size())).front();
  }
  const std::string_view head = line.substr(0, line.find_first_of("=("));
  // A line that only continues a statement starts with the call itself.
  return head.ends_with('>') || head.find(".Alloc") != std::string_view::npos ? ""
                                                                              : last_name(head);
}

}  // namespace vusim::abi
