#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/number_printer.h"
#include "sim/report/text.h"
#include "tools/plan/code/emit.h"

namespace vusim::plan {
namespace {

constexpr Bytes kLargestDefinedInput{std::int64_t{512} << 20};

// A formula's own tensors have their dimensions, and perhaps their data, from the request.
std::string vasm_declaration(const Buffer& buffer, const PlanRequest& request) {
  constexpr std::array<std::string_view, 3> kDirectives{".in ", ".out", ".buf"};
  const Shape& shape = buffer.shape;
  const FormulaTensor* tensor = request.formula ? request.formula->find(buffer.name) : nullptr;
  const std::string dimensions = tensor != nullptr ? request.formula->dimensions_text(*tensor)
                                 : shape.matrix ? fmt::format("{}, {}", shape.rows, shape.columns)
                                                : std::to_string(shape.columns);
  std::string text =
      fmt::format("{} {} {} {}[{}]", kDirectives[static_cast<int>(buffer.kind)], buffer.name,
                  name_of(buffer.space), name_of(buffer.type), dimensions);
  if (shape.matrix &&
      (tensor != nullptr ? tensor->pitch.has_value() : buffer.pitch != shape.columns)) {
    text += fmt::format(" pitch={}", buffer.pitch);
  }
  if (buffer.space == Space::Ub || buffer.bytes.begin > Bytes{0}) {
    text += fmt::format(" @ {:#x}", buffer.bytes.begin.count());
  }
  if (tensor != nullptr && buffer.kind == BufferKind::Input && !tensor->data.empty()) {
    text += " = " + tensor->data;
  }
  return text + "\n";
}

// The sizes that are given at run time, each with the largest as its default.
std::string size_parameters(const FormulaRequest& formula) {
  std::string text;
  for (const AxisSize& size : formula.run_time_sizes()) {
    text += fmt::format(".param {0} = {2}\n.require {0} >= {1} && {0} <= {2}\n", size.name,
                        size.least(), size.most());
  }
  return text;
}

std::string expectation(const PlanRequest& request) {
  if (request.formula) return fmt::format(".expect {}\n", request.formula->equation());
  return fmt::format(".expect z = {}(x{})\n", name_of(request.op),
                     request.shape.matrix ? fmt::format(", axis={}", request.axis) : "");
}

std::string heading(const Plan& plan, const PlanRequest& request) {
  std::string text =
      fmt::format("; {}.\n; {}\n", describe(request), cycles_sentence(plan, request));
  if (request.formula) text += size_parameters(*request.formula);
  return plan.cores > 1 ? text + fmt::format(".cores {}\n", plan.cores) : text;
}

class VasmWriter {
 public:
  explicit VasmWriter(const Plan& plan) : plan_(plan) {}

  void write(const std::string& text) {
    listing_.text += text;
    line_ += static_cast<int>(std::ranges::count(text, '\n'));
  }

  void write_block(const Statements& statements, const std::string& indent) {
    for (const Statement& next : statements) {
      const std::string value = next.value.text(Language::Vasm);
      const auto write_nested = [&](const std::string& opener) {
        write(indent + opener + "\n");
        write_block(next.body, indent + "  ");
        write(indent + ".end\n");
      };
      switch (next.kind) {
        case Statement::Kind::Call:
          listing_.call_lines.push_back(line_);
          write(indent + call_text(next.call));
          write(next.call.waiver.empty() ? "\n" : fmt::format("  ; {}\n", next.call.waiver));
          break;
        case Statement::Kind::Comment:
          if (&next != &statements.front()) write("\n");
          write(fmt::format("{}; {}\n", indent, next.comment));
          break;
        case Statement::Kind::Let:
          write(fmt::format("{}.set {} = {}\n", indent, next.variable, value));
          break;
        case Statement::Kind::Loop:
          write_nested(fmt::format(".for {} = 0, {}", next.variable, value));
          break;
        case Statement::Kind::If:
          write_nested(".if " + value);
          break;
      }
    }
  }

  VasmListing take_listing() { return std::move(listing_); }

 private:
  [[nodiscard]] std::string call_text(const Call& call) const {
    const Instruction& row = instruction(call.op.opcode);
    std::string text(row.name);
    if (call.op.opcode == Opcode::GetAccVal) {
      text += fmt::format(".{}", name_of(element_type(call.op)));
    }
    std::string_view separator = " ";
    for (const Argument argument : row.arguments) {
      text += std::string(separator) + argument_text(call, argument);
      separator = ", ";
    }
    return text + keys_text(call);
  }

  [[nodiscard]] std::string argument_text(const Call& call, Argument argument) const {
    const Op& op = call.op;
    switch (argument) {
      case Argument::Scalar:
        if (call.scalar) return call.scalar->text(Language::Vasm);
        return op.scalar_register == kNoRegister ? vasm::print_element(scalar_type(op), op.scalar)
                                                 : fmt::format("s{}", op.scalar_register);
      case Argument::ResultRegister:
        return fmt::format("s{}", op.result_registers.front());
      case Argument::Mask:
        return op.mode_as<MaskForm>() == MaskForm::Length
                   ? call.argument.text(Language::Vasm)
                   : fmt::format("{:#x}, {:#x}", op.mask.high, op.mask.low);
      case Argument::Pipe:
        return std::string(name_of(op.barrier));
      case Argument::Flag:
        return fmt::format("{}_{}, {}", name_of(op.flag.from), name_of(op.flag.to),
                           call.argument.text(Language::Vasm));
      default:
        return operand_text(call, static_cast<Role>(argument));
    }
  }

  [[nodiscard]] std::string operand_text(const Call& call, Role role) const {
    const Buffer& buffer = plan_.buffer_of(call.op[role]);
    const Expr index = plan_.index_of(call, role);
    return index.is(0) ? buffer.name
                       : fmt::format("{}[{}]", buffer.name, index.text(Language::Vasm));
  }

  static std::string keys_text(const Call& call) {
    Op defaults = make_op(call.op.opcode);
    for (const Role role : kRoles) defaults[role].type = call.op[role].type;
    set_dense_strides(defaults);
    std::string text;
    for (const Key& key : instruction(call.op.opcode).keys) {
      if (key.field == Field::PadValue) continue;
      const Expr value = call.field(key.field);
      if (!key.required && value.is(get_field(defaults, key.field))) continue;
      const bool named = value.constant() && value.evaluate() < std::ssize(key.choices);
      text += fmt::format(
          ", {}={}", key.name,
          named ? std::string(key.choices[value.evaluate()]) : value.text(Language::Vasm));
    }
    return text;
  }

  const Plan& plan_;
  VasmListing listing_;
  int line_ = 1;
};

}  // namespace

std::string cycles_sentence(const Plan& plan, const PlanRequest& request) {
  const bool ranged = request.formula && !request.formula->run_time_sizes().empty();
  return fmt::format("{}: {}{} cycles{} in vusim's model of the {}.", plan.name,
                     plan.extrapolated ? "about " : "", plan.cycles.count(),
                     ranged ? " at the largest size" : "", request.chip.name());
}

std::string launch_program(const Plan& plan, const PlanRequest& request, std::string_view source) {
  std::string text = fmt::format("; Launches {}.\n{}", describe(request),
                                 size_parameters(request.formula.value()));
  std::string path;
  for (const char next : source) path.append(next == '{' ? 2 : 1, next);
  text += fmt::format(".source \"{}\"\n.cores {}\n", path, plan.cores);
  std::vector<std::string> arguments;
  for (const Buffer& buffer : plan.buffers) {
    if (!is_argument(buffer)) continue;
    text += vasm_declaration(buffer, request);
    arguments.push_back(buffer.name);
  }
  for (const AxisSize& size : request.formula->run_time_sizes()) arguments.push_back(size.name);
  return text + expectation(request) +
         fmt::format(".launch {}({})\n", function_name(request), join(arguments, ", "));
}

VasmListing list_vasm(const Plan& plan, const PlanRequest& request, WithData data) {
  VasmWriter writer(plan);
  writer.write(heading(plan, request));
  for (Buffer buffer : plan.buffers) {
    // A program may have only so much data; undefined data is merely slower to check.
    const bool stays_input =
        buffer.kind == BufferKind::Input && buffer.bytes.size() <= kLargestDefinedInput;
    if (data == WithData::No && !stays_input) buffer.kind = BufferKind::Scratch;
    writer.write(vasm_declaration(buffer, request));
  }
  if (data == WithData::Yes) writer.write(expectation(request));
  writer.write("\n");
  writer.write_block(plan.body, "");
  return writer.take_listing();
}

std::string emit_vasm(const Plan& plan, const PlanRequest& request) {
  return list_vasm(plan, request, WithData::Yes).text;
}

}  // namespace vusim::plan
