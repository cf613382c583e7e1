// A program on a lesson's page. In the playground's build, tools/playground/script/lesson.js puts
// an editor in its place.
#pragma once

#include <string>
#include <vector>

#include "isa/diagnostics/wording.h"
#include "sim/report/html/html.h"

namespace vusim::learn {

// `options` are NAME=VALUE, `--no-check` and `--warm`.
inline Html editable_listing(const std::string& name, std::string_view source,
                             const std::vector<std::string>& options, html::Attributes more = {}) {
  more.insert(more.end(), {{"data-program", name}, {"data-options", join(options, " ")}});
  return html::element("div", html::listing(source), more) + "\n";
}

}  // namespace vusim::learn
