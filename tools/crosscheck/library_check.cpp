#include <fmt/core.h>

#include <cstring>
#include <set>

#include "sim/run/execution.h"
#include "tools/crosscheck/verdict.h"

namespace vusim::crosscheck {
namespace {

// By FormulaOp.
constexpr std::string_view kFormulaWords[] = {"",     "",    "neg",  "abs",    "exp",   "log",
                                              "sqrt", "+",   "-",    "*",      "/",     "sum",
                                              "max",  "min", "mean", "argmax", "argmin"};
static_assert(std::size(kFormulaWords) == static_cast<std::size_t>(FormulaOp::Argmin) + 1);

std::string formula_word(const FormulaStep& step) {
  if (step.op == FormulaOp::Constant) return fmt::format("{}", step.constant);
  if (step.op == FormulaOp::Input) return fmt::format("@b{}", static_cast<int>(step.input));
  const std::string_view word = kFormulaWords[static_cast<std::size_t>(step.op)];
  return step.axis ? fmt::format("{}:{}", word, *step.axis) : std::string(word);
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
  Verdict verdict{cuda.ask(library_request(result, expectation.formula))};
  Reply& reply = verdict.reply;
  const Trace& trace = result.program.trace;
  const Buffer& buffer = trace[expectation.buffer];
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
