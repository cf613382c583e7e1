#include "sim/sweep/output_agreement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "isa/diagnostics/wording.h"
#include "sim/expect/rounding_bound.h"

namespace vusim {
namespace {

// How many roundings of its inputs' size a sum without a formula may be off by.
constexpr double kRoundingsOfASum = 8;

struct RunOutput {
  const Result& run;
  const Buffer& buffer;
  const Tensor& values;
  const Expectation* expectation;  // null if it has none
};

// Once a program says what it expects, its other optional outputs are workspaces.
std::vector<RunOutput> outputs_of(const Result& result) {
  const std::vector<Expectation>& expectations = result.program.expectations;
  std::vector<RunOutput> outputs;
  for (const BufferValues& kept : result.buffers) {
    const Buffer& buffer = result.program.trace[kept.buffer];
    const auto found = std::ranges::find(expectations, kept.buffer, &Expectation::buffer);
    if (found != expectations.end()) {
      outputs.push_back({result, buffer, kept.values, &*found});
    } else if (buffer.kind == BufferKind::Output && (!buffer.optional || expectations.empty())) {
      outputs.push_back({result, buffer, kept.values, nullptr});
    }
  }
  return outputs;
}

std::vector<std::pair<RunOutput, RunOutput>> paired_outputs(const Result& a, const Result& b) {
  const std::vector<RunOutput> firsts = outputs_of(a);
  const std::vector<RunOutput> seconds = outputs_of(b);
  const bool one_each = firsts.size() == 1 && seconds.size() == 1;
  std::vector<std::pair<RunOutput, RunOutput>> pairs;
  for (const RunOutput& first : firsts) {
    for (const RunOutput& second : seconds) {
      if (one_each || first.buffer.name == second.buffer.name) pairs.emplace_back(first, second);
    }
  }
  return pairs;
}

enum class Alike : std::uint8_t { InShape, InData };

// The name of an input of `a` that `b` lacks, or in which it differs.
std::optional<std::string> differing_input(const Result& a, const Result& b, Alike alike) {
  for (std::size_t id = 0; id < a.inputs.size(); ++id) {
    const Buffer& buffer = a.program.trace.buffers[id];
    if (!a.inputs[id] || buffer.kind != BufferKind::Input) continue;
    const auto other = static_cast<std::size_t>(b.program.trace.find_buffer(buffer.name));
    const Tensor* theirs = other < b.inputs.size() ? b.inputs[other].get() : nullptr;
    const Tensor& ours = *a.inputs[id];
    if (theirs == nullptr || theirs->shape != ours.shape ||
        (alike == Alike::InData && theirs->bytes != ours.bytes)) {
      return buffer.name;
    }
  }
  return std::nullopt;
}

// The largest root of the sum of squares of the input elements that one result may come from.
double size_of_terms(const RunOutput& output) {
  double largest = 0;
  for (const std::shared_ptr<const Tensor>& input : output.run.inputs) {
    if (!input || input->size() <= output.values.size()) continue;
    double squares = 0;
    for (std::int64_t index = 0; index < input->size(); ++index) {
      const double value = input->value(index);
      if (std::isfinite(value)) squares += value * value;
    }
    largest = std::max(largest, std::sqrt(squares / static_cast<double>(output.values.size())));
  }
  return largest;
}

// With no formula there is no true bound, so half of the working precision's digits must agree.
double guessed_bound(const RunOutput& output) {
  if (!is_float(output.values.type)) return 0;
  const double rounding = std::max(Precision::of(output.values.type).relative,
                                   WorkingPrecision::of(output.run.program.trace).others.relative);
  double largest = 0;
  for (std::int64_t index = 0; index < output.values.size(); ++index) {
    const double value = output.values.value(index);
    if (std::isfinite(value)) largest = std::max(largest, std::abs(value));
  }
  return std::sqrt(rounding) * largest + kRoundingsOfASum * rounding * size_of_terms(output);
}

// How far rounding may have moved each element.
std::vector<double> bounds_of(const RunOutput& output) {
  if (output.expectation != nullptr) {
    return evaluate(*output.expectation, output.run.program.trace, output.run.inputs).bounds;
  }
  std::vector<double> bounds(output.values.size(), guessed_bound(output));
  return bounds;
}

// Nothing if they agree.
std::optional<std::string> describe_difference(const RunOutput& first, const RunOutput& second) {
  const std::string& other = first.run.program.name;
  const std::int64_t size = first.values.size();
  if (size != second.values.size()) {
    return fmt::format("{} has {} here, but {} in {}", second.buffer.name,
                       counted(second.values.size(), "element"), grouped(size), other);
  }
  if (first.values.type == second.values.type && first.values.bytes == second.values.bytes) {
    return std::nullopt;
  }
  if (first.expectation != nullptr && second.expectation != nullptr &&
      first.expectation->text == second.expectation->text &&
      !differing_input(second.run, first.run, Alike::InShape)) {
    return std::nullopt;  // each has shown, on its own data, that it computes this
  }

  Reference reference{.bounds = bounds_of(first)};
  const std::vector<double> more = bounds_of(second);
  for (std::int64_t index = 0; index < size; ++index) {
    reference.values.push_back(first.values.value(index));
    reference.bounds[index] += more[index];
  }
  const Agreement agreement = compare(second.values, reference);
  if (agreement.ok) return std::nullopt;
  const Buffer& buffer = second.buffer;
  const Bytes address = buffer.row(agreement.index / buffer.shape.columns).begin +
                        size_of(buffer.type) * (agreement.index % buffer.shape.columns);
  std::string text =
      fmt::format("{} is {:.9g} here, but {:.9g} in {}", buffer.element_name(address),
                  agreement.actual, agreement.expected, other);
  if (size > 1) {
    text +=
        fmt::format(" ({} of {} elements differ)", grouped(agreement.mismatches), grouped(size));
  }
  return text;
}

}  // namespace

bool have_common_outputs(const Result& a, const Result& b) { return !paired_outputs(a, b).empty(); }

std::optional<Diagnostic> find_disagreement(const Result& earlier, const Result& later) {
  for (const auto& [first, second] : paired_outputs(earlier, later)) {
    const std::optional<std::string> difference = describe_difference(first, second);
    if (!difference) continue;
    std::string fix = "give both programs the same .expect, to see which one is wrong";
    const std::optional<std::string> input = differing_input(later, earlier, Alike::InData);
    if (input) fix = "declare the inputs with the same names, types, shapes and data, or use -D";
    Diagnostic warning = diagnose(Code::Mismatch, later.program.trace[second.buffer.site],
                                  "the outputs disagree: " + *difference, fix);
    warning.severity = Severity::Warning;
    if (warning.place.file.empty()) warning.place.file = later.program.name;
    if (input) warning.notes.push_back(fmt::format("the two did not get the same {}", *input));
    return warning;
  }
  return std::nullopt;
}

}  // namespace vusim
