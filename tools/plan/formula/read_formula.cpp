#include "tools/plan/formula/read_formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <span>

#include "isa/asm/assembler.h"
#include "isa/table/instruction_table.h"
#include "sim/report/text.h"
#include "sim/sweep/sweep.h"
#include "tools/plan/code/layout.h"
#include "tools/plan/formula/frame.h"

namespace vusim::plan {
namespace {

constexpr std::size_t kMostInputs = 4;
constexpr std::size_t kMostRanges = 2;
constexpr std::size_t kLongestWord = 2000;
// An index is carried in f32.
constexpr std::int64_t kMostIndexed = std::int64_t{1} << 24;
constexpr TypeSet kTensorTypes{DataType::F16, DataType::Bf16, DataType::F32,
                               DataType::I8,  DataType::U8,   DataType::I32};

using Refusal = std::optional<Diagnostic>;

struct Declaration {
  FormulaTensor tensor;
  std::vector<AxisSize> dimensions;
};

std::optional<AxisSize> read_dimension(std::string word) {
  std::erase(word, ' ');
  const Expected<Sweep> sweep = parse_sweep({"N=" + word});
  if (!sweep) return std::nullopt;
  AxisSize size{.values = {}};
  for (const ParamValue& value : sweep->axes.front().values) {
    const auto* number = std::get_if<std::int64_t>(&value);
    if (number == nullptr || *number < 1) return std::nullopt;
    size.values.push_back(*number);
  }
  std::ranges::sort(size.values);
  return size;
}

Expected<Declaration> read_declaration(const std::string& word) {
  static const std::regex kForm(R"( *([A-Za-z_]\w*) *= *(\w+) *\[([^\]]*)\] *(?:= *([^;#]+))?)");
  std::smatch parts;
  if (!std::regex_match(word, parts, kForm)) {
    return usage_error(fmt::format("'{}' does not declare a tensor", word),
                       "write NAME=TYPE[SHAPE], as in 'x=f16[64,4096]'");
  }
  const std::optional<DataType> type = find_data_type(parts.str(2));
  if (!type || !kTensorTypes.contains(*type)) {
    return usage_error(
        fmt::format("a plan cannot have '{}' of type '{}'", parts.str(1), parts.str(2)),
        "use f16, bf16 or f32; masks, indices and quantised data may be i8, u8 or i32");
  }
  Declaration declared{{.name = parts.str(1), .type = *type, .data = parts.str(4)}};
  const std::string shape = parts.str(3) + ",";
  for (std::size_t begin = 0, end = 0; begin < shape.size(); begin = end + 1) {
    end = shape.find(',', begin);
    const std::optional<AxisSize> size = read_dimension(shape.substr(begin, end - begin));
    if (!size || declared.dimensions.size() == kMaxRank) {
      return usage_error(fmt::format("'{}' has no shape that a plan can take", word),
                         fmt::format("give one to {} sizes, each 1 or more or a range FROM:TO:STEP "
                                     "of at most {} sizes",
                                     kMaxRank, grouped(std::int64_t{kMaxSweepPoints})));
    }
    declared.dimensions.push_back(*size);
  }
  return declared;
}

// Messages about the stand-in program are about the user's words, and have no line.
Diagnostics about_words(Diagnostics errors, const FormulaRequest& formula) {
  std::erase_if(errors, [](const Diagnostic& next) { return next.severity != Severity::Error; });
  for (Diagnostic& error : errors) {
    error.place = {};
    error.related.reset();
    error.notes = {"in " + formula.equation()};
  }
  return errors;
}

// The steps, from a program whose `.expect` is the sum of the formula, which suits any output.
// With `small`, every size above 1 is 2.
Expected<Formula> assemble_steps(const FormulaRequest& formula, const std::string& output,
                                 const std::vector<Declaration>& inputs, bool small) {
  std::string text;
  for (const Declaration& input : inputs) {
    std::vector<std::int64_t> sizes;
    for (const AxisSize& size : input.dimensions) {
      sizes.push_back(small ? std::min<std::int64_t>(size.most(), 2) : size.most());
    }
    text +=
        fmt::format(".in {} gm {}{}{}{}\n", input.tensor.name, name_of(input.tensor.type),
                    bracketed(sizes), input.tensor.data.empty() ? "" : " = ", input.tensor.data);
  }
  text += fmt::format(".out {0} gm f32[1]\n.expect {0} = ", output);
  const Expected<Source> as_written = parse_text("formula", text + formula.text);
  if (!as_written) return as_written.errors();
  const Expected<Source> summed =
      parse_text("formula", fmt::format("{}sum({})", text, formula.text));
  if (!summed) return summed.errors();
  Assembly assembly = assemble(*summed);
  if (!small && std::ranges::count(assembly.diagnostics, Code::Limit, &Diagnostic::code) > 0) {
    return assemble_steps(formula, output, inputs, true);
  }
  if (has_errors(assembly.diagnostics)) return assembly.diagnostics;
  Formula steps = std::move(assembly.program.expectations.front().formula);
  steps.pop_back();
  return steps;
}

Refusal add_input(FormulaRequest& formula, const Declaration& input) {
  FormulaTensor tensor = input.tensor;
  int axis = static_cast<int>(input.dimensions.size());
  for (const AxisSize& size : input.dimensions) {
    --axis;
    tensor.axes.push_back(size.most() == 1 ? kNoAxis : axis);
    if (size.most() == 1) continue;
    if (formula.sizes[axis].most() > 1 && formula.sizes[axis].values != size.values) {
      return usage_error(
          fmt::format("along axis {}, '{}' has another size than an earlier input", -1 - axis,
                      tensor.name),
          "counted from the last, each axis must have one size or range in all inputs, or be 1");
    }
    formula.sizes[axis] = size;
  }
  const auto id = static_cast<BufferId>(formula.tensors.size());
  if (std::ranges::count(formula.steps, id, &FormulaStep::input) == 0) {
    return usage_error(fmt::format("the formula does not read '{}'", tensor.name),
                       "use it, or leave out its declaration");
  }
  formula.tensors.push_back(std::move(tensor));
  return std::nullopt;
}

std::string axes_text(Axes axes) {
  std::vector<std::string> numbers;
  for (int axis = kMaxRank - 1; axis >= 0; --axis) {
    if (axes.has_from_last(axis)) numbers.push_back(std::to_string(-1 - axis));
  }
  return (numbers.size() == 1 ? "axis " : "axes ") + join(numbers, " and ");
}

Refusal find_reduced_axes(FormulaRequest& formula) {
  for (std::size_t index = 0; index < formula.steps.size(); ++index) {
    const FormulaOp op = formula.steps[index].op;
    if (op == FormulaOp::Cumsum || op == FormulaOp::Sort) {
      return usage_error(
          fmt::format(
              "{} is outside the planner's scope: it is neither elementwise nor a reduction",
              op == FormulaOp::Sort ? "sort" : "cumsum"),
          "plan what comes before it and after it, each on its own");
    }
    const Axes axes = axes_reduced_by(formula.steps, index);
    if (axes.bits == 0) continue;
    if (formula.reduced.bits != 0 && formula.reduced != axes) {
      return usage_error(
          fmt::format("the formula reduces along {} and also along {}, but a plan runs along one",
                      axes_text(formula.reduced), axes_text(axes)),
          "plan the inner reduction on its own, and give its result to a second formula");
    }
    formula.reduced = axes;
    double depth = 1;
    for (int axis = 0; axis < kMaxRank; ++axis) {
      if (axes.has_from_last(axis)) depth *= static_cast<double>(formula.sizes[axis].most());
    }
    if (finds_index(op) && depth > kMostIndexed) {
      return diagnose(Code::Limit, Place{},
                      fmt::format("argmax and argmin count in f32, which is exact for {} elements",
                                  grouped(kMostIndexed)),
                      "fold the axis into rows, and compare their results");
    }
  }
  return std::nullopt;
}

// What is known of a term without its values.
struct TermFacts {
  bool whole = false;      // it holds only whole numbers
  bool index = false;      // it is an argmax or an argmin
  bool unreduced = false;  // the first input enters it outside any reduction
};

TermFacts facts_of(const FormulaRequest& formula) {
  std::vector<TermFacts> stack;
  for (const FormulaStep& step : formula.steps) {
    using enum FormulaOp;
    TermFacts facts{.whole = true};
    for (int left = operand_count(step.op); left > 0; --left, stack.pop_back()) {
      facts.whole = facts.whole && (stack.back().whole || (step.op == Where && left == 1));
      facts.unreduced = (facts.unreduced || stack.back().unreduced) && !reduces(step.op);
    }
    if (std::ranges::count(std::array{Exp, Log, Sqrt, Tanh, Erf, Divide, Mean, Var}, step.op) > 0) {
      facts.whole = false;
    }
    facts.index = finds_index(step.op);
    if (facts.index || step.op == Round || is_condition(step.op)) facts.whole = true;
    if (step.op == Constant) facts.whole = std::trunc(step.constant) == step.constant;
    if (step.op == Input) {
      const auto input = static_cast<std::size_t>(step.input);
      facts = {!is_float(formula.tensors[input].type), false, input == 0};
    }
    stack.push_back(facts);
  }
  return stack.back();
}

// The formula's own shape, without the axes that it reduces.
std::vector<int> result_axes(const FormulaRequest& formula, bool keeps_all) {
  Axes named;
  for (const FormulaStep& step : formula.steps) {
    if (reduces(step.op) && !keeps_all) named.bits |= step.axes.bits;
  }
  const Shape& shape = formula.steps.back().shape;
  std::vector<int> axes;
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    const bool varies = extents_of(shape)[axis] > 1;
    if (varies || !named.has_from_last(axis)) axes.push_back(varies ? axis : kNoAxis);
  }
  return axes.empty() ? std::vector{kNoAxis} : axes;
}

// The declared dimensions may differ from the formula's in those of length 1.
std::optional<std::vector<int>> declared_axes(const FormulaRequest& formula, std::vector<int> axes,
                                              const Declaration& declared) {
  std::erase(axes, kNoAxis);
  std::vector<int> found;
  auto next = axes.begin();
  for (const AxisSize& size : declared.dimensions) {
    if (size.most() > 1 && (next == axes.end() || formula.sizes[*next].values != size.values)) {
      return std::nullopt;
    }
    found.push_back(size.most() > 1 ? *next++ : kNoAxis);
  }
  return next == axes.end() ? std::optional(found) : std::nullopt;
}

Refusal describe_output(FormulaRequest& formula, const std::optional<Declaration>& declared,
                        bool in_f32) {
  const TermFacts facts = facts_of(formula);
  FormulaTensor& output = formula.tensors.back();
  output.type = facts.index ? DataType::I32 : in_f32 ? DataType::F32 : formula.tensors[0].type;
  output.axes = result_axes(formula, facts.unreduced);
  if (declared) {
    const std::optional<std::vector<int>> axes = declared_axes(formula, output.axes, *declared);
    if (!axes || !declared->tensor.data.empty()) {
      return usage_error(
          fmt::format("'{}' is not declared as the formula's result, which has the shape [{}]",
                      output.name, formula.dimensions_text(output)),
          "declare the output with that shape and without data, or leave it out");
    }
    output.type = declared->tensor.type;
    output.axes = *axes;
  }
  if (is_float(output.type) || facts.whole) return std::nullopt;
  return usage_error(fmt::format("'{}' is {}, but the formula can give fractions", output.name,
                                 name_of(output.type)),
                     fmt::format("put round() around it, or declare '{}=f32[{}]'", output.name,
                                 formula.dimensions_text(output)));
}

Refusal name_ranges(FormulaRequest& formula) {
  constexpr std::array<std::string_view, kMaxRank> kNames{"N", "M", "L", "K", "J", "I", "H", "G"};
  for (std::size_t axis = 0; axis < kNames.size(); ++axis) {
    AxisSize& size = formula.sizes[axis];
    if (size.values.size() > 1) size.name = formula.own_name(std::string(kNames[axis]));
  }
  if (formula.run_time_sizes().size() <= kMostRanges) return std::nullopt;
  return usage_error(fmt::format("a kernel takes at most {} sizes at run time", kMostRanges),
                     "merge neighbouring dimensions, or fix the others");
}

Refusal check_total_size(const FormulaRequest& formula) {
  // In floating point, because the product of the user's numbers may not fit an integer.
  double bytes = 0;
  double values = 1;
  for (const AxisSize& size : formula.sizes) values *= static_cast<double>(size.most());
  for (const FormulaTensor& tensor : formula.tensors) {
    auto size = static_cast<double>(size_of(tensor.type).count());
    for (const int axis : tensor.axes) {
      if (axis == 0 && tensor.pitch) {
        size *= static_cast<double>(*tensor.pitch);
      } else if (axis != kNoAxis) {
        size *= static_cast<double>(formula.sizes[axis].most());
      }
    }
    bytes += size;
  }
  if (std::max(bytes, values) < static_cast<double>(kGmBytes.count())) return std::nullopt;
  return diagnose(Code::Limit, Place{},
                  fmt::format("the formula has {:.0f} values and its tensors take {:.0f} bytes; a "
                              "plan can have {} of each, which is all of global memory",
                              values, bytes, kGmBytes.count()),
                  "plan a part of the data");
}

// --pitch is for the inputs that are shaped as the first. In the UB, the pitch is the same at every
// size of a range, and a tensor with one value for each row is dense.
Refusal choose_pitches(FormulaRequest& formula, const PlanRequest& request) {
  for (FormulaTensor& tensor : formula.tensors) {
    if (request.from == Space::Ub && tensor.axes.size() > 2) {
      return usage_error(fmt::format("'{}' has {} dimensions, and a buffer in the Unified Buffer "
                                     "has at most two",
                                     tensor.name, tensor.axes.size()),
                         "add --from gm");
    }
    if (tensor.axes.size() < 2) continue;
    const int last = tensor.axes.back();
    if (request.from == Space::Ub) {
      tensor.pitch =
          last == kNoAxis ? 1 : align_up(formula.sizes[last].most(), block_lanes(tensor.type));
    }
    if (request.pitch && last != kNoAxis && &tensor != &formula.output() &&
        tensor.axes == formula.tensors.front().axes) {
      tensor.pitch = request.pitch;
    }
  }
  return std::nullopt;
}

// The plan of a long sum is right, though the usual data would overflow its output.
void scale_generated_data(FormulaRequest& formula) {
  const std::int64_t excess = formula.sum_excess();
  if (excess == 1 || formula.steps.size() == 2) return;  // the terms of a bare sum cancel
  for (FormulaTensor& input : std::span(formula.tensors).first(formula.tensors.size() - 1)) {
    if (input.data.empty() && is_float(input.type))
      input.data = fmt::format("random(-{0:.3g}, {0:.3g})", 1.0 / static_cast<double>(excess));
  }
}

Expected<FormulaRequest> read_terms(const std::string& name, const std::string& text,
                                    std::vector<Declaration> inputs, bool in_f32) {
  std::optional<Declaration> output;
  const auto is_output = [&](const Declaration& next) { return next.tensor.name == name; };
  if (const auto found = std::ranges::find_if(inputs, is_output); found != inputs.end()) {
    output = *found;
    inputs.erase(found);
  }
  if (inputs.empty() || inputs.size() > kMostInputs) {
    return usage_error(
        fmt::format("a formula has one to {} inputs besides its output, and {} are "
                    "declared",
                    kMostInputs, inputs.size()),
        "declare each after the formula, as in 'y = sum(x, axis=1)' 'x=f16[64,4096]'");
  }
  FormulaRequest formula{.text = text};
  Expected<Formula> steps = assemble_steps(formula, name, inputs, false);
  if (!steps) return about_words(steps.errors(), {.text = text, .tensors = {{name}}});
  formula.steps = std::move(*steps);
  for (const Declaration& input : inputs) {
    if (Refusal refusal = add_input(formula, input)) return *refusal;
  }
  formula.tensors.push_back({name});
  if (Refusal refusal = name_ranges(formula)) return *refusal;
  if (Refusal refusal = find_reduced_axes(formula)) return *refusal;
  if (Refusal refusal = describe_output(formula, output, in_f32)) return *refusal;
  return formula;
}

}  // namespace

Expected<PlanRequest> read_formula(PlanRequest request, const std::string& equation,
                                   const std::vector<std::string>& declarations) {
  static const std::regex kEquation(R"( *([A-Za-z_]\w*) *= *([^;#]*[^;# ]) *)");
  const auto is_plain = [](const std::string& word) {
    return word.size() <= kLongestWord && printable(word) == word &&
           word.find_first_of("\n\r\t") == std::string::npos &&
           word.find("//") == std::string::npos;
  };
  std::smatch sides;
  if (!is_plain(equation) || !std::ranges::all_of(declarations, is_plain) ||
      !std::regex_match(equation, sides, kEquation)) {
    return usage_error(
        fmt::format("cannot read '{}' and its tensors", shorten(equation, kPageWidth)),
        fmt::format("write 'NAME = FORMULA' and 'NAME=TYPE[SHAPE]', each on one line of "
                    "at most {} characters and without a comment",
                    kLongestWord));
  }
  std::vector<Declaration> declared;
  for (const std::string& word : declarations) {
    Expected<Declaration> next = read_declaration(word);
    if (!next) return next.errors();
    declared.push_back(std::move(*next));
  }
  Expected<FormulaRequest> formula =
      read_terms(sides.str(1), sides.str(2), std::move(declared), request.accumulate_f32);
  if (!formula) return formula.errors();
  if (Refusal refusal = check_total_size(*formula)) return *refusal;
  if (Refusal refusal = choose_pitches(*formula, request)) return *refusal;
  if (Refusal refusal = check_total_size(*formula)) return *refusal;
  scale_generated_data(*formula);
  request = with_formula(std::move(request), std::move(*formula));
  if (Refusal refusal = check_request(request)) return *refusal;
  const Expected<Frame> frame = frame_of(request.formula.value());
  if (!frame) return frame.errors();
  return request;
}

}  // namespace vusim::plan
