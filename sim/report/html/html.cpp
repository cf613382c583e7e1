#include "sim/report/html/html.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isa/io/embedded_file.h"

namespace vusim {

std::span<const EmbeddedFile> page_assets();

namespace {

// Takes the first line, without its end, off `text`.
std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void append_escaped(std::string& markup, std::string_view line) {
  for (const char letter : printable(line)) {
    switch (letter) {
      case '<':
        markup += "&lt;";
        break;
      case '>':
        markup += "&gt;";
        break;
      case '&':
        markup += "&amp;";
        break;
      case '"':
        markup += "&quot;";
        break;
      default:
        markup += letter;
    }
  }
}

// Joins the script's modules into one, each after those that it imports. So their top-level names
// must differ, and an import takes one line: `import { name } from "./module.js";`.
void append_module(std::string_view name, std::set<std::string_view>& done, std::string& script) {
  if (!done.insert(name).second) return;
  std::string_view text = find_file(page_assets(), "script/" + std::string(name))->content;
  std::string own;
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.starts_with("import ")) {
      const std::string_view imported = line.substr(line.rfind('/') + 1);
      append_module(imported.substr(0, imported.find('"')), done, script);
    } else {
      own.append(line).push_back('\n');
    }
  }
  script += own;
}

std::string page_script() {
  std::set<std::string_view> done;
  std::string script;
  append_module("main.js", done, script);
  return script;
}

std::string page_style() {
  std::string style;
  for (const EmbeddedFile& file : page_assets()) {
    if (file.name.ends_with(".css")) style += file.content;
  }
  return style;
}

Html with_class(std::string_view tag, const char* name, const Html& content) {
  return html::element(tag, content, {{"class", name}});
}

Html list_items(const std::vector<Html>& items) {
  Html content;
  for (const Html& item : items) content += html::element("li", item) + "\n";
  return content;
}

Html toned(const Cell& cell) {
  if (cell.tone == Tone::Plain) return cell.text;
  return cell.tone == Tone::Faint ? with_class("span", "faint", cell.text)
                                  : html::strong(cell.text);
}

Html table_row(std::string_view tag, const std::vector<Column>& columns,
               const std::vector<Html>& cells) {
  Html row;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const Html cell = index < cells.size() ? cells[index] : Html();
    row += columns[index].align == Align::Right ? with_class(tag, "number", cell)
                                                : html::element(tag, cell);
  }
  return html::element("tr", row) + "\n";
}

// These make the browser itself refuse any other request that the page might make.
constexpr std::string_view kOfflinePolicy = "script-src 'unsafe-inline'";
constexpr std::string_view kSameSitePolicy =
    "script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";

constexpr std::string_view kSignature = "<footer>Made by vusim.";

constexpr std::string_view kPageTemplate = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; {policy}; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}</style>
</head>
<body class="{layout}">
<header><h1>{title}</h1></header>
<main>
<noscript><p class="note">The figures on this page need JavaScript.</p></noscript>
{body}
</main>
{signature} Its cycle counts come from a model of the chip; they are not measurements.</footer>
{script}
</body>
</html>
)";

}  // namespace

Html::Html(std::string_view text) {
  while (!text.empty()) {
    const bool has_end = text.find('\n') != std::string_view::npos;
    append_escaped(markup_, take_line(text));
    if (has_end) markup_ += '\n';
  }
}

Html Html::trusted(std::string markup) {
  Html result;
  result.markup_ = std::move(markup);
  return result;
}

namespace html {

Html element(std::string_view tag, const Html& content, const Attributes& attributes) {
  std::string opening(tag);
  for (const auto& [name, value] : attributes) {
    opening += fmt::format(" {}=\"{}\"", name, Html(value).markup());
  }
  return Html::trusted(fmt::format("<{}>{}</{}>", opening, content.markup(), tag));
}

Html heading(const Html& content) { return element("h2", content) + "\n"; }
Html subheading(const Html& content) { return element("h3", content) + "\n"; }
Html paragraph(const Html& content) { return element("p", content) + "\n"; }
Html note(const Html& content) { return with_class("p", "note", content) + "\n"; }
Html callout(const Html& content) { return with_class("p", "callout", content) + "\n"; }
Html caution(const Html& content) { return with_class("p", "callout caution", content) + "\n"; }
Html strong(const Html& content) { return element("strong", content); }
Html code(const Html& content) { return element("code", content); }
Html code_block(std::string_view text) { return element("pre", code(text)) + "\n"; }

Html listing(std::string_view text) {
  Html lines;
  while (!text.empty()) lines += element("span", Html(take_line(text)) + "\n");
  return with_class("pre", "numbered", code(lines)) + "\n";
}

Html link(const std::string& target, const Html& content) {
  return element("a", content, {{"href", target}});
}

Html list(const std::vector<Html>& items) { return element("ul", list_items(items)) + "\n"; }
Html numbered_list(const std::vector<Html>& items) {
  return element("ol", list_items(items)) + "\n";
}

Html folded(const Html& summary, const Html& content, bool open) {
  const Attributes attributes = open ? Attributes{{"open", ""}} : Attributes{};
  return element("details", element("summary", summary) + content, attributes) + "\n";
}

Html table(const std::vector<Column>& columns, const std::vector<std::vector<Html>>& rows) {
  std::vector<Html> headings;
  for (const Column& column : columns) headings.emplace_back(column.heading);
  Html content = table_row("th", columns, headings);
  for (const std::vector<Html>& row : rows) content += table_row("td", columns, row);
  return with_class("div", "wide", with_class("table", "data", content)) + "\n";
}

Html table(const Table& text_table) {
  std::vector<std::vector<Html>> rows;
  for (const std::vector<Cell>& cells : text_table.rows()) {
    const auto is_blank = [](const Cell& cell) { return cell.text.empty(); };
    if (std::ranges::all_of(cells, is_blank)) continue;
    std::vector<Html>& row = rows.emplace_back();
    for (const Cell& cell : cells) row.push_back(toned(cell));
  }
  return table(text_table.columns(), rows);
}

std::string page(std::string_view title, const Html& body, Layout layout,
                 std::string_view script_file) {
  const Html escaped_title(title);
  const Html script =
      script_file.empty()
          ? element("script", Html::trusted("\n" + page_script()), {{"type", "module"}})
          : element("script", {}, {{"defer", ""}, {"src", std::string(script_file)}});
  return fmt::format(kPageTemplate, fmt::arg("title", escaped_title.markup()),
                     fmt::arg("policy", script_file.empty() ? kOfflinePolicy : kSameSitePolicy),
                     fmt::arg("layout", layout == Layout::Prose ? "prose" : "report"),
                     fmt::arg("style", page_style()), fmt::arg("script", script.markup()),
                     fmt::arg("signature", kSignature), fmt::arg("body", body.markup()));
}

bool is_page(std::string_view text) {
  return text.starts_with("<!DOCTYPE html>") && text.find(kSignature) != std::string_view::npos;
}

}  // namespace html
}  // namespace vusim
