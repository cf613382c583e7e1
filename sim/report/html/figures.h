// The pictures of a page. Each holds its data as JSON, from which script/main.js draws it; a page
// may have any number of them.
#pragma once

#include <string>
#include <vector>

#include "sim/report/html/html.h"
#include "sim/run/simulate.h"
#include "sim/sweep/comparison.h"

namespace vusim::html {

// Makes a run record what its figures show: its timeline, and the values of its first steps.
SimOptions with_figure_data(SimOptions options = {});

struct RunView {
  bool timeline = true;
  bool source = true;
  bool stepper = true;
  // How many figures of long runs share the page's size budget with this one, itself included.
  int sharing = 1;
  std::size_t lane_bytes = 2'500'000;  // of lanes and values, for all of those together
};

inline constexpr RunView kTimelineOnly{.source = false, .stepper = false};

struct LabelledRun {
  std::string label;
  const Result* result = nullptr;
};

// A run's timeline, source and stepper, linked. Empty if it did not run or has no timeline.
Html run_figure(const Result& result, RunView view = {});
// The source of a run that errors stopped, with the findings at their lines. Empty if it has none.
Html stopped_run_figure(const Result& result);
// As `run_figure`, for several runs, with their timelines on one scale, in the order given.
Html comparison_figure(const std::vector<LabelledRun>& runs, RunView view = {});
// One instruction's repeats, lanes, values, banks and adding tree.
Html instruction_figure(const Result& result, OpRef op);
// The first instruction of that kind on core 0. Empty if there is none.
Html instruction_figure(const Result& result, Opcode opcode);

struct CauseBar {
  std::string label;
  CycleSplit split;
  Cycles idle;
  Cycles cpp;  // not in `split`
};

// A timed run, as its busiest pipe sees it.
CauseBar cause_bar(const std::string& label, const Standing& standing);
// Cycles by cause, on one scale.
Html cause_figure(const std::vector<CauseBar>& bars);
Html cause_figure(const std::vector<LabelledRun>& runs);

struct Plot {
  struct Point {
    double x = 0;
    double y = 0;
    std::string label;       // in a scatter
    bool after_gap = false;  // no line joins it to the point before
  };
  struct Series {
    std::string name;
    std::vector<Point> points;
  };
  struct Mark {
    double x = 0;
    std::string label;
  };

  std::string x_label;
  std::string y_label;
  bool log_x = false;  // a logarithmic axis leaves out points below 1
  bool log_y = false;
  bool scatter = false;  // no lines, both axes alike, and the diagonal drawn
  std::vector<Series> series;
  std::vector<Mark> marks;  // crossovers
};

Html plot_figure(const Plot& plot);
// Cycles along the main axis of one of `Comparison::series`, with its crossovers.
Html sweep_figure(const Comparison& comparison, std::size_t series = 0);

}  // namespace vusim::html
