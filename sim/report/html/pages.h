// The pages of `run`, `compare` and `tune`, and their sections for other pages to reuse.
#pragma once

#include <functional>
#include <string>

#include "sim/report/html/figures.h"
#include "sim/sweep/tuning.h"

namespace vusim::html {

// Nothing if there are none.
Html findings_section(const Diagnostics& diagnostics);
Html caveats_note(const std::vector<std::string>& caveats);
// All that `run_page` shows. The run should be made `with_figure_data`.
Html run_sections(const Result& result, RunView view = {});
std::string run_page(const Result& result);
// In place of the report of a command that could not do its work.
std::string failure_page(const Diagnostics& errors);

// Runs one of a comparison's programs again, `with_figure_data`: a Comparison keeps no Results.
using Rerun = std::function<Result(std::size_t program, const Params& params)>;

// `results` has one for each program, unless it is a sweep.
Html comparison_sections(const Comparison& comparison, const std::vector<Result>& results,
                         const Rerun& rerun, RunView view = {});
std::string compare_page(const Comparison& comparison, const std::vector<Result>& results,
                         const Rerun& rerun);

// Runs the tuned workload again, `with_figure_data`.
using RunWith = std::function<Result(const Params& params)>;

// Empty if there is nothing to draw.
Html heat_figure(const Tuning& tuning);
std::string tuning_page(const Tuning& tuning, const RunWith& rerun);

}  // namespace vusim::html
