#include "isa/asm/printer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "isa/asm/number_printer.h"
#include "isa/asm/parse/instruction_parser.h"
#include "isa/asm/parse/name_table.h"
#include "isa/trace/data_cache.h"
#include "isa/trace/describe.h"

namespace vusim {
namespace vasm {
namespace {

// Prints one operation. `names` replaces the buffers' own, unless it is empty.
class OpPrinter {
 public:
  OpPrinter(const Op& op, const Trace& trace, std::span<const std::string> names)
      : op_(op), row_(instruction(op.opcode)), trace_(trace), names_(names) {}

  [[nodiscard]] std::string print() const {
    if (op_.opcode == Opcode::Discard) return discard();
    std::string text = std::string(row_.name) + suffix();
    for (std::size_t i = 0; i < row_.arguments.size(); ++i) {
      text += is_list(row_.arguments[i]) ? list() : (i == 0 ? " " : ", ") + argument(i);
    }
    return text + keys();
  }

 private:
  [[nodiscard]] const std::string& name(BufferId id) const {
    return names_.empty() ? trace_[id].name : names_[static_cast<std::size_t>(id)];
  }

  // An address between two elements can only be written raw.
  [[nodiscard]] const Buffer* buffer_of(const Operand& operand) const {
    if (operand.buffer == BufferId::Raw) return nullptr;
    const Buffer& buffer = trace_[operand.buffer];
    const bool on_element =
        (operand.address - buffer.bytes.begin) % size_of(buffer.type) == Bytes{0};
    return on_element ? &buffer : nullptr;
  }

  [[nodiscard]] std::string discard() const {
    if (cleaning_of(op_) != Cleaning::None) return "; the kernel cleans its data cache";
    const Operand& dst = op_[Role::Dst];
    const ByteRange bytes{dst.address, dst.address + Bytes{static_cast<std::int64_t>(op_.scalar)}};
    if (dst.buffer != BufferId::Raw && trace_[dst.buffer].bytes == bytes) {
      return ".discard " + name(dst.buffer);
    }
    return fmt::format("; {} bytes at {} count as uninitialised from here", op_.scalar, place(dst));
  }

  [[nodiscard]] std::string suffix() const {
    const DataType type = element_type(op_);
    const bool needed = std::ranges::any_of(kRoles, [&](Role role) {
      if (!has_operand(op_.opcode, role) || !holds_elements(op_.opcode, role)) return false;
      const Buffer* buffer = buffer_of(op_[role]);
      return buffer == nullptr || buffer->type != op_[role].type ||
             (!has_two_types(op_.opcode) && buffer->type != type);
    });
    if (!needed) return "";
    const DataType dst_type = op_[Role::Dst].type;
    const bool two = has_two_types(op_.opcode) && (dst_type != type || row_.family == Family::Cast);
    return two ? fmt::format(".{}.{}", name_of(dst_type), name_of(type))
               : fmt::format(".{}", name_of(type));
  }

  [[nodiscard]] std::string place(const Operand& operand) const {
    const Buffer* buffer = buffer_of(operand);
    if (buffer == nullptr) {
      return fmt::format("{}+{}", name_of(operand.space), operand.address.count());
    }
    const std::int64_t element = (operand.address - buffer->bytes.begin) / size_of(buffer->type);
    const std::string& base = name(operand.buffer);
    return element == 0 ? base : base + buffer->subscript(element);
  }

  // What follows the first operand of each role.
  [[nodiscard]] std::string list() const {
    const OperandList& all = trace_.list_of(op_);
    const bool merges = row_.family == Family::Merge;
    if (!merges && all == evenly_spaced_blocks(op_)) return "";
    std::string text;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i >= (merges ? 1 : 2)) {
        text += ", " + place({.address = all[i].address, .buffer = all[i].buffer});
      }
      if (merges) text += fmt::format(", {}", all[i].records);
    }
    return text;
  }

  [[nodiscard]] std::string scalar() const {
    if (op_.scalar_register != kNoRegister) return fmt::format("s{}", op_.scalar_register);
    return print_element(scalar_type(op_), op_.scalar);
  }

  [[nodiscard]] std::string mask() const {
    if (op_.mode_as<MaskForm>() == MaskForm::Length) return std::to_string(op_.scalar);
    return fmt::format("{:#x}, {:#x}", op_.mask.high, op_.mask.low);
  }

  [[nodiscard]] std::string argument(std::size_t position) const {
    switch (row_.arguments[position]) {
      case Argument::Scalar:
        return scalar();
      case Argument::ResultRegister:
        return fmt::format("s{}", op_.result_registers[position]);
      case Argument::Mask:
        return mask();
      case Argument::Switch:
        return op_.scalar != 0 ? "on" : "off";
      case Argument::Pipe:
        return std::string(name_of(op_.barrier));
      case Argument::Flag:
        return describe(op_.flag);
      case Argument::Assignment:
        return fmt::format("s{} = {}", op_.result_registers[0],
                           print_expression(trace_.expressions[op_.scalar]));
      default:
        return place(op_[static_cast<Role>(row_.arguments[position])]);
    }
  }

  [[nodiscard]] std::string keys() const {
    Op defaults = make_op(op_.opcode);
    for (const Role role : kRoles) defaults[role].type = op_[role].type;
    set_dense_strides(defaults);
    std::string text;
    for (const Key& key : row_.keys) {
      const std::int64_t value = get_field(op_, key.field);
      if (key.field == Field::PadValue) {
        if (op_.burst.has_pad_value) text += fmt::format(", {}={}", key.name, scalar());
      } else if (key.required || value != get_field(defaults, key.field)) {
        text += value < std::ssize(key.choices)
                    ? fmt::format(", {}={}", key.name, key.choices[value])
                    : fmt::format(", {}={}", key.name, value);
      }
    }
    return text;
  }

  const Op& op_;
  const Instruction& row_;
  const Trace& trace_;
  std::span<const std::string> names_;
};

// A C++ kernel's tensors may have any name, and share it.
std::vector<std::string> legal_names(const Trace& trace) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const Buffer& buffer : trace.buffers) {
    std::string name = buffer.name;
    std::ranges::replace_if(
        name, [](char c) { return !is_name_character(c); }, '_');
    if (name.empty() || (name[0] >= '0' && name[0] <= '9')) name.insert(0, "buffer");
    if (is_reserved(name) || find_data_type(name)) name += '_';
    while (!taken.insert(name).second) name += fmt::format("_{}", names.size());
    names.push_back(std::move(name));
  }
  return names;
}

// Assembly is held to rules that a kernel's launch is not.
std::string_view comment_on(const Op& op, const Trace& trace) {
  const bool is_barrier = trace.front_end == FrontEnd::Cpp && op.opcode == Opcode::PipeBarrier;
  if (op.inserted) {
    return is_barrier ? "  ; added by auto-sync; allow redundant-barrier"
                      : "  ; added by auto-sync";
  }
  if (is_barrier) return "  ; allow redundant-barrier";
  const bool bypasses = op.opcode == Opcode::SetValue && writes_gm(op) && !uses_data_cache(op);
  return bypasses ? "  ; goes past the data cache; allow stale-cache" : "";
}

std::string print_declaration(const Buffer& buffer, const std::string& name) {
  constexpr std::string_view kKinds[] = {".in ", ".out", ".buf"};
  Shape shape = buffer.shape;
  shape.columns = std::max<std::int64_t>(shape.columns, 1);
  std::string text =
      fmt::format("{} {} {} {}{}", kKinds[static_cast<int>(buffer.kind)], name,
                  name_of(buffer.space), name_of(buffer.type), bracketed(shape.dimensions()));
  if (shape.matrix || buffer.pitch > shape.columns) text += fmt::format(" pitch={}", buffer.pitch);
  text += fmt::format(" @ {:#x}", buffer.bytes.begin.count());
  // A trace holds no values, only the fact that there are some.
  if (buffer.initialised && buffer.kind != BufferKind::Input) text += " = fill(0)";
  return text + "\n";
}

}  // namespace
}  // namespace vasm

std::string print_op(const Op& op, const Trace& trace) {
  return vasm::OpPrinter(op, trace, {}).print();
}

std::string print_trace(const Trace& trace) {
  const std::vector<std::string> names = vasm::legal_names(trace);
  const bool several = trace.cores.size() > 1;
  std::string text = several ? fmt::format(".cores {}\n", trace.cores.size()) : "";
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += vasm::print_declaration(trace.buffers[i], names[i]);
  }
  for (std::size_t core = 0; core < trace.cores.size(); ++core) {
    if (trace.cores[core].empty()) continue;
    if (!text.empty()) text += '\n';
    if (several) text += fmt::format(".if CORE == {}\n", core);
    for (const Op& op : trace.cores[core]) {
      text += fmt::format("{}{}{}\n", several ? "  " : "",
                          vasm::OpPrinter(op, trace, names).print(), vasm::comment_on(op, trace));
    }
    if (several) text += ".end\n";
  }
  return text;
}

}  // namespace vusim
