#include <fmt/core.h>

#include <algorithm>

#include "isa/asm/number_printer.h"
#include "tools/plan/code/emit.h"

namespace vusim::plan {
namespace {

std::string vasm_declaration(const Buffer& buffer) {
  constexpr std::array<std::string_view, 3> kDirectives{".in ", ".out", ".buf"};
  const Shape& shape = buffer.shape;
  std::string text =
      fmt::format("{} {} {} {}[{}{}]", kDirectives[static_cast<int>(buffer.kind)], buffer.name,
                  name_of(buffer.space), name_of(buffer.type),
                  shape.matrix ? fmt::format("{}, ", shape.rows) : "", shape.columns);
  if (shape.matrix && buffer.pitch != shape.columns) text += fmt::format(" pitch={}", buffer.pitch);
  if (buffer.space == Space::Ub || buffer.bytes.begin > Bytes{0}) {
    text += fmt::format(" @ {:#x}", buffer.bytes.begin.count());
  }
  return text + "\n";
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

VasmListing list_vasm(const Plan& plan, const PlanRequest& request, WithData data) {
  VasmWriter writer(plan);
  writer.write(fmt::format("; {}.\n; {}: {} cycles in vusim's model of the {}.\n",
                           describe(request), plan.name, plan.cycles.count(), request.chip.name()));
  if (plan.cores > 1) writer.write(fmt::format(".cores {}\n", plan.cores));
  for (Buffer buffer : plan.buffers) {
    if (data == WithData::No) buffer.kind = BufferKind::Scratch;
    writer.write(vasm_declaration(buffer));
  }
  if (data == WithData::Yes) {
    writer.write(fmt::format(".expect z = {}(x{})\n", name_of(request.op),
                             request.shape.matrix ? fmt::format(", axis={}", request.axis) : ""));
  }
  writer.write("\n");
  writer.write_block(plan.body, "");
  return writer.take_listing();
}

std::string emit_vasm(const Plan& plan, const PlanRequest& request) {
  return list_vasm(plan, request, WithData::Yes).text;
}

}  // namespace vusim::plan
