#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "sim/run/execution.h"
#include "tools/crosscheck/verdict.h"

namespace vusim::crosscheck {
namespace {

// By FormulaOp.
// clang-format off
constexpr std::string_view kFormulaWords[] = {
    "", "", "neg", "abs", "exp", "log", "sqrt", "tanh", "erf", "round",
    "+", "-", "*", "/", "maximum", "minimum", "lt", "le", "gt", "ge", "eq", "ne", "and", "or",
    "where", "cumsum", "sort", "sum", "max", "min", "mean", "var", "argmax", "argmin"};
// clang-format on
static_assert(std::size(kFormulaWords) == static_cast<std::size_t>(FormulaOp::Argmin) + 1);

// vusim-cuda knows only matrices, so the leading axes must go together, as rows.
bool works_as_matrices(const Formula& formula, const Shape& expected) {
  std::vector<Shape> shapes;
  for (const FormulaStep& step : formula) shapes.push_back(step.shape);
  if (shapes.back().elements() != expected.elements()) shapes.push_back(expected);
  if (std::ranges::max(shapes, {}, &Shape::rank).rank() <= 2) return true;
  const auto row_axes = [](const Shape& shape) {
    return extents_of(reduced(shape, Axes::from_last(0)));
  };
  const Extents tallest = row_axes(std::ranges::max(shapes, {}, &Shape::rows));
  const auto has_those_rows = [&](const Shape& shape) {
    return shape.rows == 1 || row_axes(shape) == tallest;
  };
  const auto runs_along_rows = [](const FormulaStep& step) {
    return step.axes == Axes::every() || step.axes == Axes::from_last(0);
  };
  return std::ranges::all_of(shapes, has_those_rows) &&
         std::ranges::all_of(formula, runs_along_rows);
}

std::string formula_word(const FormulaStep& step) {
  if (step.op == FormulaOp::Constant) return fmt::format("{}", step.constant);
  if (step.op == FormulaOp::Input) return fmt::format("@b{}", static_cast<int>(step.input));
  std::string word(kFormulaWords[static_cast<std::size_t>(step.op)]);
  if (step.axes == Axes::from_last(0)) word += ":1";
  if (step.axes == Axes::from_last(1)) word += ":0";
  return word;
}

Request library_request(const Result& result, const Formula& formula) {
  Request request("library");
  std::set<BufferId> sent;
  std::string statement = "formula";
  for (const FormulaStep& step : formula) {
    statement += " " + formula_word(step);
    if (step.op != FormulaOp::Input || !sent.insert(step.input).second) continue;
    const Buffer& buffer = result.program.trace[step.input];
    request.add(fmt::format("input name=b{} type={} shape={},{}", static_cast<int>(step.input),
                            name_of(buffer.type), buffer.shape.rows, buffer.shape.columns),
                result.inputs[static_cast<std::size_t>(step.input)]->bytes);
  }
  request.add(statement);
  return request;
}

// One value for each of the buffer's elements; none if the result does not broadcast to its shape.
std::vector<double> spread_over(Shape shape, ReplyLine& line) {
  const auto rows = static_cast<std::int64_t>(line.numbers["rows"]);
  const auto columns = static_cast<std::int64_t>(line.numbers["columns"]);
  std::vector<double> values(line.payload.size() / sizeof(double));
  if (values.empty()) return {};
  std::memcpy(values.data(), line.payload.data(), values.size() * sizeof(double));
  if (std::ssize(values) == shape.elements()) return values;
  const bool fits = (rows == 1 || rows == shape.rows) && (columns == 1 || columns == shape.columns);
  if (!fits || rows * columns != std::ssize(values)) return {};
  std::vector<double> spread;
  for (std::int64_t index = 0; index < shape.elements(); ++index) {
    spread.push_back(
        values[index / shape.columns % rows * columns + index % shape.columns % columns]);
  }
  return spread;
}

}  // namespace

Verdict check_with_library(Connection& cuda, const Result& result, const Expectation& expectation) {
  const Trace& trace = result.program.trace;
  const Buffer& buffer = trace[expectation.buffer];
  if (!works_as_matrices(expectation.formula, buffer.shape)) {
    return {{.status = Reply::Status::NotChecked,
             .message = "beyond two dimensions, it reduces and broadcasts only whole rows"}};
  }
  for (const FormulaStep& step : expectation.formula) {
    if (step.op != FormulaOp::Sort && step.op != FormulaOp::Cumsum) continue;
    return {{.status = Reply::Status::NotChecked,
             .message = fmt::format("its formulas have no '{}'",
                                    kFormulaWords[static_cast<std::size_t>(step.op)])}};
  }
  Verdict verdict{cuda.ask(library_request(result, expectation.formula))};
  Reply& reply = verdict.reply;
  if (!reply.ok()) return verdict;

  // The values are CUDA's; only the rounding bound is the simulator's.
  Reference reference = evaluate(expectation, trace, result.inputs);
  reference.values =
      reply.lines.empty() ? std::vector<double>{} : spread_over(buffer.shape, reply.lines.front());
  if (reference.values.empty()) {
    reply.reject();
    return verdict;
  }
  verdict.agreement = compare(*result.values_of(buffer.name), reference);
  if (!verdict.agreement.ok) {
    verdict.mismatch = describe_mismatch(
        trace, expectation, verdict.agreement,
        fmt::format("CUDA's {} ({})", expectation.text, reply.on_gpu ? "GPU" : "host"));
  }
  return verdict;
}

}  // namespace vusim::crosscheck
