#include "sim/provenance/fault.h"

#include <fmt/core.h>

#include <cmath>

namespace vusim::provenance {
namespace {

constexpr int kLargestMultiple = 4096;
constexpr double kNearWhole = 0.05;

struct Wording {
  std::string of_one;   // follows an element's name
  std::string of_many;  // follows "58 inputs"
  std::string fix;
};

std::string output_name(const Buffer& output, std::optional<std::int64_t> index) {
  return index && output.shape.elements() > 1 ? element_name(output, *index) : output.name;
}

// How often the elements enter their sum, if that is a whole number.
std::optional<int> times_counted(const Fault& fault, const Intent& intent, const Trace& trace) {
  const std::optional<double> share = fault.testimony ? fault.testimony->share : std::nullopt;
  // Routes miss what a kernel's own C++ does, so there the data has the last word.
  const bool routes_decide = trace.front_end == FrontEnd::Assembly || !share;
  if (routes_decide && fault.cohort.is_lost()) return 0;
  const Reduction* reduction = intent.reduction();
  if (reduction == nullptr || reduction->finds_index()) return std::nullopt;
  if (share && std::abs(*share) < kNearWhole) return 0;
  if (!reduction->adds()) return std::nullopt;
  const std::optional<int> k = multiple_of(fault.cohort.weight, fault.usual_weight.value_or(1));
  if (k && routes_decide) return k;
  if (share && *share > 1 + kNearWhole && *share <= kLargestMultiple &&
      std::abs(*share - std::round(*share)) < kNearWhole) {
    return static_cast<int>(std::lround(*share));
  }
  return std::nullopt;
}

Wording choose_wording(const Fault& fault, const Intent& intent, const Trace& trace) {
  const Buffer& output = trace[intent.expectation().buffer];
  std::optional<std::int64_t> home;
  if (intent.has_homes(trace[fault.cohort.input])) {
    home = intent.reduction()->home_of(fault.cohort.first());
  }
  if (fault.cohort.strays && fault.testimony && fault.testimony->agreement.index != home) {
    return {fmt::format("reaches {}, where it does not belong",
                        output_name(output, fault.testimony->agreement.index)),
            "reach an element of " + output.name + " where they do not belong",
            "check the strides and offsets: a stride counts 32-byte blocks, not elements"};
  }
  const std::string target = output_name(output, home);
  const std::optional<int> times = times_counted(fault, intent, trace);
  if (times == 0) {
    return {"never reaches " + target, "never reach " + output.name,
            "check the mask, the repeat count and the copy's length where these are read, and "
            "that no later write replaces their partial result"};
  }
  if (times) {
    const std::string often = times == 2 ? "twice" : fmt::format("{} times", *times);
    return {fmt::format("reaches {} {}", target, often),
            fmt::format("reach {} {}", output.name, often),
            "check for pieces that overlap, and for a tail that takes in padding or an earlier "
            "tile's elements"};
  }
  return {fmt::format("has the wrong effect on {}", target),
          "have the wrong effect on " + output.name,
          "check the operations and constants that these pass through, and that each reduction "
          "takes them in once"};
}

std::string list_elements(const Cohort& cohort, const Buffer& input) {
  std::string list;
  for (const ElementRun& run : cohort.first_runs) {
    list += (list.empty() ? "they are " : ", ") + element_name(input, run.begin);
    if (run.end - run.begin > 1) list += " to " + element_name(input, run.end - 1);
  }
  if (cohort.first_runs.back().end <= cohort.last) {
    list += " and others up to " + element_name(input, cohort.last);
  }
  return list;
}

}  // namespace

std::optional<int> multiple_of(Weight weight, Weight usual) {
  for (int k = 2; usual != 0 && k <= kLargestMultiple; ++k) {
    if (weight == usual * k) return k;
  }
  return std::nullopt;
}

Diagnostic describe_fault(const Fault& fault, const Intent& intent, const Trace& trace) {
  const Cohort& cohort = fault.cohort;
  const Buffer& input = trace[cohort.input];
  const Wording wording = choose_wording(fault, intent, trace);
  Diagnostic diagnostic =
      diagnose(Code::Mismatch, trace[intent.expectation().site],
               element_name(input, cohort.first()) + " " + wording.of_one, wording.fix);
  if (cohort.size > 1) {
    diagnostic.message += fmt::format("; in all, {} inputs {}", cohort.size, wording.of_many);
    diagnostic.notes.push_back(list_elements(cohort, input));
  }
  if (fault.testimony) {
    diagnostic.notes.push_back(
        fmt::format("with {}, {}", fault.testimony->data,
                    describe_disagreement(fault.testimony->agreement, intent, trace)));
  }
  return diagnostic;
}

std::string describe_disagreement(const Agreement& agreement, const Intent& intent,
                                  const Trace& trace) {
  return fmt::format("{} is {:.9g}, but {} is {:.9g}",
                     element_name(trace[intent.expectation().buffer], agreement.index),
                     agreement.actual, intent.expectation().text, agreement.expected);
}

}  // namespace vusim::provenance
