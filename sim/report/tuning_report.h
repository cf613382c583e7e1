// A tuning for the terminal, as JSON and as CSV. Diagnostics are printed apart from the text.
#pragma once

#include <string>
#include <vector>

#include "sim/report/json.h"
#include "sim/report/table.h"
#include "sim/sweep/tuning.h"

namespace vusim {

std::string tuning_text(const Tuning& tuning, const Style& style = {});
Json tuning_json(const Tuning& tuning);
// One row for each point and setting.
std::string tuning_csv(const Tuning& tuning);

// The parts that the page shows too.

// "sum/chain on 910b with T=f32: 24 settings of TILE and BUFFERS at 3 points of N"
std::string tuning_title(const Tuning& tuning);
// The answer, in a sentence.
std::string tuning_headline(const Tuning& tuning);
// What qualifies it: close settings, values that nothing checked.
std::vector<std::string> tuning_cautions(const Tuning& tuning);

// The fastest settings of a single point, or the fastest at each of several.
TitledTable winners_table(const Tuning& tuning, std::size_t most_rows);
TitledTable drops_table(const Tuning& tuning);

}  // namespace vusim
