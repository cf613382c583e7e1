// An `Accuracy` for the terminal and as JSON.
#pragma once

#include <string>

#include "sim/report/json.h"
#include "sim/report/text.h"
#include "tools/accuracy/accuracy.h"

namespace vusim {

// What the figures of the published timings do and do not show, a paragraph each.
std::vector<std::string> published_caveats();

std::string accuracy_text(const Accuracy& accuracy, const Style& style = {});
// Adds its members to a command's document.
void add_accuracy_json(Json& document, const Accuracy& accuracy);

}  // namespace vusim
