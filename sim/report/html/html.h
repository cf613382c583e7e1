// Composing an offline page. A string given to any of these is text; only an `Html` is markup.
//
//   Html body = html::paragraph("Why is " + html::code(name) + " faster?");
//   body += html::comparison_figure(runs);  // figures.h
//   write_file(path, html::page("Three sums", body));
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/report/table.h"

namespace vusim {

class Html {
 public:
  Html() = default;
  // Escapes the text. Control codes and bytes that are not UTF-8 become `?`.
  Html(std::string_view text);
  Html(const std::string& text) : Html(std::string_view(text)) {}
  Html(const char* text) : Html(std::string_view(text)) {}

  // For markup that the project itself wrote, never for anything that came from a user.
  static Html trusted(std::string markup);

  Html& operator+=(const Html& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }

  [[nodiscard]] const std::string& markup() const { return markup_; }
  [[nodiscard]] bool empty() const { return markup_.empty(); }

 private:
  std::string markup_;
};

namespace html {

using Attributes = std::vector<std::pair<std::string_view, std::string>>;

// `tag` and the attributes' names are the project's own; their values are escaped.
Html element(std::string_view tag, const Html& content, const Attributes& attributes = {});

Html heading(const Html& content);
Html subheading(const Html& content);
Html paragraph(const Html& content);
Html note(const Html& content);     // small print
Html callout(const Html& content);  // the one thing to read
Html caution(const Html& content);  // a reason to doubt it
Html strong(const Html& content);
Html code(const Html& content);
Html code_block(std::string_view text);
// The same with numbered lines, for a text that findings cite.
Html listing(std::string_view text);
Html link(const std::string& target, const Html& content);
Html list(const std::vector<Html>& items);
Html numbered_list(const std::vector<Html>& items);
// Content that the reader opens, such as the answer to a question.
Html folded(const Html& summary, const Html& content, bool open = false);
Html table(const std::vector<Column>& columns, const std::vector<std::vector<Html>>& rows);
// One that the terminal shows too.
Html table(const Table& text_table);

enum class Layout : std::uint8_t { Report, Prose };

// The whole file, with the title as its first heading, and the style and script inside it. With
// `script_file`, the page loads that in place of the script, and may fetch what lies beside it.
std::string page(std::string_view title, const Html& body, Layout layout = Layout::Report,
                 std::string_view script_file = {});
// Whether `page` made this text.
bool is_page(std::string_view text);

}  // namespace html
}  // namespace vusim
