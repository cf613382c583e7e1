// A comparison for the terminal, as JSON and as CSV. Diagnostics are printed apart from the text.
#pragma once

#include <string>
#include <vector>

#include "sim/report/json.h"
#include "sim/report/table.h"
#include "sim/sweep/comparison.h"

namespace vusim {

// A comparison of one point, with one Result for each program.
std::string ranking_text(const Comparison& comparison, const std::vector<Result>& results,
                         const Style& style = {});
std::string sweep_text(const Comparison& comparison, const Style& style = {});

// What a reader must know before trusting the ranking, as sentences.
std::vector<std::string> comparison_cautions(const Comparison& comparison);
std::string cautions_text(const Comparison& comparison, const Style& style);
// How often a sweep's winner was too close to call, what checked its runs, and what it skipped.
std::vector<std::string> sweep_remarks(const Comparison& comparison);
// The outputs of one point's runs, and what checked them.
Table values_table(const Comparison& comparison, const std::vector<Result>& results);

// Why the point's winner beats the runner-up, as plain sentences. Empty if there are not two.
std::string winner_explanation(const Comparison& comparison, const ComparisonPoint& point);
// What "too close to call" means, as a sentence.
std::string too_close_rule();

// `runs` has, for each point, the array of its runs that were not skipped.
LongJson comparison_json(const Comparison& comparison,
                         const std::vector<std::vector<std::string>>& runs);
// One row for each point and program.
std::string comparison_csv(const Comparison& comparison);

}  // namespace vusim
