// An `Accuracy` for the terminal, as a page and as JSON.
#pragma once

#include <string>
#include <vector>

#include "sim/report/json.h"
#include "sim/report/table.h"
#include "tools/accuracy/accuracy.h"

namespace vusim {

// The text and the page are made of the parts below.

struct FitReport {
  TitledTable errors;
  Table parameters;
  std::string remark;  // may be empty
};

// "published" or "measured"
const char* measured_heading(const Accuracy& accuracy);
std::vector<std::string> accuracy_introduction(const Accuracy& accuracy);
// Every case first, then the summaries.
std::vector<TitledTable> accuracy_tables(const Accuracy& accuracy);
FitReport fit_report(const ChipFit& fit);
// What the figures of the published timings do and do not show, a paragraph each.
std::vector<std::string> published_caveats();

std::string accuracy_text(const Accuracy& accuracy, const Style& style = {});
std::string accuracy_page(const Accuracy& accuracy);
// Adds its members to a command's document.
void add_accuracy_json(Json& document, const Accuracy& accuracy);

}  // namespace vusim
