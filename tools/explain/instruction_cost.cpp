#include "tools/explain/instruction_cost.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/table/footprint.h"
#include "isa/trace/describe.h"
#include "sim/chip/cost.h"
#include "sim/report/phrases.h"
#include "tools/explain/articles.h"
#include "tools/explain/notes.h"
#include "tools/explain/prose.h"

namespace vusim::explain {
namespace {

// One use in the example, on all the types for which it costs the same.
struct CostCase {
  std::string what;
  Pipe pipe = Pipe::V;
  Cycles working;
  Cycles latency;
  std::vector<std::string> types;
};

std::string case_name(const Op& op) {
  if (is_transfer(op.opcode)) {
    return fmt::format("{} bytes, {} to {}", op.burst.bytes, name_of(op[Role::Src0].space),
                       name_of(op[Role::Dst].space));
  }
  if (op.opcode == Opcode::Transpose) return "one tile";
  if (is_vector(op.opcode) && !works_in_blocks(op.opcode)) {
    return fmt::format("{} lanes", repeats_of(op).body.count());
  }
  if (is_vector(op.opcode)) return "one repeat, " + describe_mask(op);
  if (!touches_memory(op.opcode)) return op.opcode == Opcode::Scalar ? "each operator" : "once";
  const Role role = op.opcode == Opcode::GetValue ? Role::Src0 : Role::Dst;
  return fmt::format("one element in {}", name_of(op[role].space));
}

// None for an instruction that costs nothing on its own.
std::vector<CostCase> cost_cases(const Instruction& row, const std::vector<Example>& examples) {
  std::vector<CostCase> cases;
  for (const Example& example : examples) {
    for (const Op* op : uses_of(row.opcode, example)) {
      const OpCost cost = peak_cost_of(*op, example.result.chip.figures());
      if (cost.parameters.none()) continue;
      const CostCase found{case_name(*op), pipe_of(*op), cost.working, cost.latency, {}};
      auto alike = std::ranges::find_if(cases, [&](const CostCase& known) {
        return known.what == found.what && known.working == found.working &&
               known.latency == found.latency;
      });
      if (alike == cases.end()) alike = cases.insert(alike, found);
      if (examples.size() > 1) alike->types.emplace_back(name_of(element_type(*op)));
    }
  }
  return cases;
}

Explanation cases_table(const std::vector<CostCase>& cases, const Instruction& row,
                        const Style& style) {
  Table table({{"for"}, {"type"}, {"pipe"}, {"holds it", Align::Right}, {"latency", Align::Right}});
  Json list = Json::array();
  for (const CostCase& one : cases) {
    const bool any_type =
        std::ranges::all_of(kDataTypes,
                            [&](DataType type) {
                              return !row.types.contains(type) ||
                                     std::ranges::count(one.types, name_of(type)) > 0;
                            }) ||
        one.types.empty();
    table.add_row({one.what, any_type ? "any" : join(one.types, " "),
                   std::string(name_of(one.pipe)), grouped(one.working), grouped(one.latency)});
    Json types = Json::array();
    for (const std::string& type : one.types) types.push(type);
    Json data = Json::object().add("case", one.what).add("types", types);
    data.add("pipe", name_of(one.pipe)).add("working", one.working).add("latency", one.latency);
    list.push(data);
  }
  return {cases.empty() ? "" : table.text(style) + "\n", list};
}

}  // namespace

ParameterSet parameters_behind(const Instruction& row, const std::vector<Example>& examples) {
  ParameterSet used;
  for (const Example& example : examples) {
    for (const Op* op : uses_of(row.opcode, example)) {
      used |= parameters_of(*op, example.result.chip.figures());
    }
  }
  return used;
}

Explanation instruction_cost(const Instruction& row, const std::vector<Example>& examples,
                             const Context& context) {
  const Explanation cases = cases_table(cost_cases(row, examples), row, context.style);
  const std::string own_remark = note_on(row).part("cost");
  const std::string remark =
      own_remark.empty() ? note_on("instructions.txt", "any").part("cost") : own_remark;
  std::string text =
      heading(fmt::format("Cost on {}, in modelled cycles", context.chip.name()), context.style) +
      cases.text + paragraphs(remark);

  const ParameterSet used = parameters_behind(row, examples);
  if (used.any()) text += heading("How well that is known", context.style);
  Json parameters = Json::array();
  for (std::size_t index = 0; index < context.chip.parameters().size(); ++index) {
    if (!used[index]) continue;
    text += parameter_text(context.chip.parameters()[index]);
    parameters.push(parameter_json(context.chip.parameters()[index]));
  }
  Json cost = Json::object().add("chip", context.chip.name()).add("cases", cases.json);
  return {text, cost.add("parameters", parameters)};
}

}  // namespace vusim::explain
