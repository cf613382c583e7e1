#include "tools/plan/report/plan_text.h"

#include <fmt/core.h>

#include <algorithm>
#include "tools/plan/report/formula_remarks.h"

namespace vusim {
namespace {

std::string ratio_text(Cycles a, Cycles b) { return fmt::format("{:.2f}x", cycle_ratio(a, b)); }

std::string rounding_text(const ProvedPlan& proved) {
  return proved.error ? fmt::format("{:.2g}", *proved.error) : "-";
}

std::string accumulation_remark(const PlanAnswer& answer) {
  const ProvedPlan& other = *answer.other_accumulation;
  return fmt::format(
      "{} --accumulate f32, z is {}, the best plan takes {} ({}) and {} of scratch{}.",
      answer.request.widens() ? "Without" : "With", answer.request.widens() ? "f16" : "f32",
      counted(other.plan.cycles.count(), "cycle"),
      ratio_text(other.plan.cycles, answer.winner().plan.cycles),
      counted(other.plan.scratch().count(), "byte"),
      other.error ? fmt::format(", and the error is {} instead of {}", rounding_text(other),
                                rounding_text(answer.winner()))
                  : "; its error was not measured");
}

std::string_view why_no_vendor(const PlanAnswer& answer) {
  if (answer.vendor_too_long) return "proving it would take too long at this size";
  if (answer.request.axis == 0) return "it reduces rows, not columns";
  if (answer.request.widens()) return "it does not accumulate in a wider type";
  return "it needs more scratch than there is";
}

std::string span_text(std::string first, const std::string& last) {
  return first == last ? first : first + " to " + last;
}

void add_sensitivity_remarks(std::vector<std::string>& remarks, const PlanAnswer& answer) {
  for (const Sensitivity& change : answer.sensitivities) {
    remarks.push_back(fmt::format(
        "The win depends on {}, which is assumed to be {}: at {}, {} takes {} and this plan {}.",
        change.parameter, change.assumed, change.other, change.rival,
        counted(change.rival_cycles.count(), "cycle"), grouped(change.our_cycles)));
  }
  for (const Sensitivity& change : answer.shaky_gains) {
    remarks.push_back(
        fmt::format("The gain over {} rests on {}, which is assumed to be {}: at {} it is only {}.",
                    change.rival, change.parameter, change.assumed, change.other,
                    ratio_text(change.rival_cycles, change.our_cycles)));
  }
}

// Each branch's sizes, beside their lower bounds.
Table branch_table(const PlanAnswer& answer) {
  Table table({{"shapes"},
               {"plan", Align::Left, true},
               {"cycles", Align::Right},
               {"to the bound", Align::Right}});
  std::vector<std::string> branches;
  for (const PlannedSize& size : answer.sizes) {
    if (std::ranges::count(branches, size.branch) == 0) branches.push_back(size.branch);
  }
  for (const std::string& branch : branches) {
    std::vector<PlannedSize> sizes;
    std::ranges::copy_if(answer.sizes, std::back_inserter(sizes),
                         [&](const PlannedSize& size) { return size.branch == branch; });
    const auto cycles = std::ranges::minmax(sizes, {}, &PlannedSize::cycles);
    const auto gaps = std::ranges::minmax(sizes, {}, [](const PlannedSize& size) {
      return cycle_ratio(size.cycles, size.lower_bound);
    });
    table.add_row({span_text(shape_text(sizes.front().shape), shape_text(sizes.back().shape)),
                   branch, span_text(grouped(cycles.min.cycles), grouped(cycles.max.cycles)),
                   span_text(ratio_text(gaps.min.cycles, gaps.min.lower_bound),
                             ratio_text(gaps.max.cycles, gaps.max.lower_bound))});
  }
  return table;
}

}  // namespace

Table plan_ranking(const PlanAnswer& answer) {
  if (!answer.sizes.empty()) return branch_table(answer);
  const Cycles best = answer.winner().plan.cycles;
  Table table({{"plan", Align::Left, true},
               {"cycles", Align::Right},
               {"ratio", Align::Right},
               {"scratch", Align::Right},
               {"error", Align::Right}});
  const auto add_row = [&](const std::string& name, const ProvedPlan& proved, Tone tone) {
    table.add_row({{name, tone},
                   grouped(proved.plan.cycles),
                   ratio_text(proved.plan.cycles, best),
                   grouped(proved.plan.scratch().count()),
                   rounding_text(proved)});
  };
  for (const ProvedPlan& candidate : answer.candidates) {
    add_row(candidate.plan.name, candidate,
            &candidate == &answer.winner() ? Tone::Good : Tone::Plain);
  }
  if (answer.vendor) {
    add_row(fmt::format("vendor's rule ({})", answer.vendor->plan.name), *answer.vendor,
            Tone::Note);
  }
  table.add_row({{"lower bound", Tone::Faint},
                 grouped(answer.lower_bound),
                 ratio_text(answer.lower_bound, best)});
  return table;
}

std::vector<std::string> plan_remarks(const PlanAnswer& answer) {
  if (answer.request.formula) {
    std::vector<std::string> remarks = formula_remarks(answer);
    add_sensitivity_remarks(remarks, answer);
    return remarks;
  }
  const bool sums = answer.request.op == ReduceOp::Sum;
  std::vector<std::string> remarks{
      fmt::format("Proved: no hazard, and each input reaches {}. Scratch is in bytes; error is the "
                  "largest distance from the exact result on random(-1, 1) data.",
                  sums ? "its result exactly once" : "its own result and no other")};
  if (!answer.winner().error) {
    remarks.emplace_back(
        "A plan of this size is proved from the trace alone, so its rounding error was not "
        "measured.");
  }
  if (answer.runners_up_too_long) {
    remarks.push_back(fmt::format(
        "{} left out: proving them would take too long at this size.",
        answer.candidates.size() > 1 ? "Further runners-up are" : "The runners-up are"));
  }
  if (answer.other_accumulation) remarks.push_back(accumulation_remark(answer));
  if (answer.other_too_long) {
    remarks.push_back(fmt::format(
        "To compare the other accumulation type at this size, plan again {} --accumulate f32.",
        answer.request.widens() ? "without" : "with"));
  }
  if (answer.request.accumulate_f32 && !answer.request.widens()) {
    remarks.emplace_back("--accumulate f32 changes only sums of f16, so it has no effect here.");
  }
  if (!answer.vendor) {
    remarks.push_back(fmt::format("The vendor's rule is left out: {}.", why_no_vendor(answer)));
  }
  if (answer.winner().plan.sums_atomically) remarks.emplace_back(kAtomicsRemark);
  add_sensitivity_remarks(remarks, answer);
  return remarks;
}

std::string plan_text(const PlanAnswer& answer, const Style& style) {
  const plan::Plan& winner = answer.winner().plan;
  const Chip& chip = answer.request.chip;
  std::string text = style.paint(Tone::Strong, describe(answer.request)) + "\n";
  text += fmt::format("{}\n{}{} ({:.3f} us){}, modelled on the {}\n\n",
                      style.paint(Tone::Good, winner.name), winner.extrapolated ? "About " : "",
                      counted(winner.cycles.count(), "cycle"),
                      static_cast<double>(winner.cycles.count()) / chip.clock_mhz(),
                      answer.sizes.empty() ? "" : " at the largest size", printable(chip.name()));
  constexpr int kStepIndent = 17;
  int number = 0;
  for (const plan::StepText& step : winner.steps) {
    text += fmt::format("{:3}. {:<12}{}", ++number, step.name, wrap(step.detail, kStepIndent));
  }
  text += "\n" + plan_ranking(answer).text(style) + "\n";
  for (const std::string& remark : plan_remarks(answer)) text += wrap(remark);
  return text;
}

Table dispatch_table(const std::vector<DispatchPoint>& points) {
  Table table({{"shapes"},
               {"plan", Align::Left, true},
               {"cycles", Align::Right},
               {"scratch", Align::Right},
               {"gain", Align::Right}});
  for (const DispatchRange range : dispatch_ranges(points)) {
    const auto cycles = std::ranges::minmax(range, {}, &DispatchPoint::cycles);
    const std::optional<double> gain = geometric_mean_gain(range);
    table.add_row({span_text(shape_text(range.front().shape), shape_text(range.back().shape)),
                   range.front().name,
                   span_text(grouped(cycles.min.cycles), grouped(cycles.max.cycles)),
                   grouped(std::ranges::max(range, {}, &DispatchPoint::scratch).scratch.count()),
                   gain ? fmt::format("{:.2f}x", *gain) : "-"});
  }
  return table;
}

std::string dispatch_remark(const std::vector<DispatchPoint>& points) {
  std::string remark =
      fmt::format("{} planned and proved. Cycles are modelled; scratch is in bytes.",
                  counted(std::ssize(points), "shape"));
  if (const std::optional<double> gain = geometric_mean_gain(points)) {
    remark +=
        fmt::format(" The gain over the vendor's rule is {:.2f}x in the geometric mean.", *gain);
  }
  return remark;
}

std::string dispatch_text(const std::string& title, const std::vector<DispatchPoint>& points,
                          const Style& style) {
  return style.paint(Tone::Strong, title) + "\n\n" + dispatch_table(points).text(style) + "\n" +
         wrap(dispatch_remark(points));
}

std::string dispatch_csv(const std::vector<DispatchPoint>& points) {
  Table table({{"rows"}, {"columns"}, {"plan"}, {"cycles"}, {"vendor_cycles"}, {"scratch_bytes"}});
  for (const DispatchPoint& point : points) {
    table.add_row({std::to_string(point.shape.rows), std::to_string(point.shape.columns),
                   point.name, std::to_string(point.cycles.count()),
                   point.vendor_cycles ? std::to_string(point.vendor_cycles->count()) : "",
                   std::to_string(point.scratch.count())});
  }
  return table.csv();
}

}  // namespace vusim
