#include "isa/machine/machine.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/machine/kernels/kernels.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"

namespace vusim {
namespace {

constexpr Kernel kKernels[] = {
#define VUSIM_INSTRUCTION(Name, ItsFamily, kernel, ...) kernel,
#include "isa/table/instructions.def"
#undef VUSIM_INSTRUCTION
};

Diagnostic describe_overflow(const Trace& trace, OpRef ref, const Overflow& overflow) {
  const Op& op = trace[ref];
  const DataType type = op[Role::Dst].type;
  std::string what = fmt::format("lane {} of repeat {}", overflow.first_lane, overflow.repeat);
  if (overflow.in_accumulator) {
    what = fmt::format("the accumulator, at repeat {},", overflow.repeat);
  } else if (is_transfer(op.opcode)) {
    what = fmt::format("element {} of burst {}", overflow.first_lane, overflow.repeat);
  } else if (overflow.last_lane > overflow.first_lane) {
    what = fmt::format("the sum of lanes {}..{} of repeat {}", overflow.first_lane,
                       overflow.last_lane, overflow.repeat);
  }
  const bool clamped = op.saturate && (type == DataType::F16 || op.opcode == Opcode::Cast);
  return diagnose(
      Code::Overflow, trace, trace.issued(ref),
      fmt::format("{} left the range of {} and {}", what, name_of(type),
                  clamped ? "saturated" : "became infinite"),
      type == DataType::F16 ? "Cast to f32 first, or scale the data down" : "scale the data down");
}

void write_register(CoreMemory& core, std::uint8_t index, Number value) {
  if (index == kNoRegister) return;  // a C++ kernel keeps what it reads in its own variables
  core.registers[index] = value;
  core.register_history.push_back(value);
}

void read_into_register(CoreMemory& core, const Op& op, DataType type, ElementBits bits) {
  core.last_read = bits;
  write_register(core, op.result_registers[0], decode_number(type, bits));
}

}  // namespace

Machine::Machine(Trace& trace, Arithmetic arithmetic)
    : trace_(trace), arithmetic_(arithmetic), cores_(trace.cores.size()) {}

Machine::~Machine() = default;

void Machine::load(const Buffer& buffer, const Tensor& data) {
  const std::size_t copies = buffer.space == Space::Ub ? cores_.size() : 1;
  for (CoreIndex core = 0; core < copies; ++core) {
    std::span<const std::byte> rest = data.bytes;
    buffer.for_each_run([&](ByteRange run) {
      write(core, buffer.space, run.begin, rest.first(run.size().count()));
      rest = rest.subspan(run.size().count());
    });
  }
}

Tensor Machine::fetch(const Buffer& buffer, CoreIndex core) const {
  Tensor data = Tensor::zeros(buffer.type, buffer.shape);
  std::span<std::byte> rest = data.bytes;
  buffer.for_each_run([&](ByteRange run) {
    read(core, buffer.space, run.begin, rest.first(run.size().count()));
    rest = rest.subspan(run.size().count());
  });
  return data;
}

void Machine::read(CoreIndex core, Space space, Bytes address, std::span<std::byte> into) const {
  if (space == Space::Gm) return gm_.read(address, into);
  const std::vector<std::byte>& ub = cores_[core].ub;
  const std::int64_t begin = std::min(address.count(), std::ssize(ub));
  const std::int64_t present = std::min(std::ssize(into), std::ssize(ub) - begin);
  std::fill(std::copy_n(ub.begin() + begin, present, into.begin()), into.end(), std::byte{0});
}

void Machine::write(CoreIndex core, Space space, Bytes address, std::span<const std::byte> from) {
  if (space == Space::Gm) return gm_.write(address, from);
  cores_[core].reach(address + Bytes{std::ssize(from)});
  std::ranges::copy(from, cores_[core].at(address));
}

Number Machine::scalar_register(CoreIndex core, int index) const {
  return cores_[core].registers[index];
}

ElementBits Machine::scalar_bits(OpRef ref) const {
  const Op& op = trace_[ref];
  if (op.scalar_register == kNoRegister) return op.scalar;
  const std::vector<Number>& history = cores_[ref.core].register_history;
  return op.scalar < history.size() ? encode_number(scalar_type(op), history[op.scalar]) : 0;
}

ElementBits Machine::last_read(CoreIndex core) const { return cores_[core].last_read; }

// An operation names a register's value by its place in the whole history, so that stays.
void Machine::release(CoreIndex core) {
  cores_[core] = {.register_history = std::move(cores_[core].register_history)};
}

std::optional<OpRef> Machine::take_next() {
  cores_.resize(trace_.cores.size());  // a later launch may have more
  for (; next_stretch_ < trace_.order.size(); ++next_stretch_, done_in_stretch_ = 0) {
    const Stretch& stretch = trace_.order[next_stretch_];
    if (stretch.begin + done_in_stretch_ < stretch.end) {
      return OpRef{stretch.core, stretch.begin + done_in_stretch_++};
    }
    if (next_stretch_ + 1 == trace_.order.size()) break;  // the last stretch may still grow
  }
  return std::nullopt;
}

void Machine::run() {
  while (const std::optional<OpRef> ref = take_next()) execute(*ref);
}

void Machine::execute(OpRef ref) {
  const Op& op = trace_[ref];
  if (is_vector(op.opcode) || is_transfer(op.opcode)) return run_kernel(ref, op);
  if (family_of(op.opcode) == Family::Scalar) run_scalar(ref, op);
}

void Machine::run_kernel(OpRef ref, const Op& op) {
  Step step(op, scalar_bits(ref), {trace_, cores_[ref.core], gm_}, float_units(arithmetic_));
  kKernels[static_cast<std::size_t>(op.opcode)](step);
  if (step.overflow) {
    findings_.report(Code::Overflow, op.site, SiteId::None,
                     [&] { return describe_overflow(trace_, ref, *step.overflow); });
  }
  if (const std::optional<StrayAddress>& stray = step.stray) {
    findings_.report(stray->code, op.site, SiteId::None, [&] {
      return diagnose(stray->code, trace_, trace_.issued(ref), stray->message, stray->fix);
    });
  } else if (!step.choices.empty()) {
    trace_.lane_choices[ref] = std::move(step.choices);
  }
}

void Machine::run_scalar(OpRef ref, const Op& op) {
  CoreMemory& core = cores_[ref.core];
  if (const std::optional<Latch> latch = instruction(op.opcode).traits.latch) {
    read_into_register(core, op, core[*latch].type, core[*latch].value);
    return write_register(core, op.result_registers[1], core[*latch].index);
  }
  const Operand& element = op[op.opcode == Opcode::SetValue ? Role::Dst : Role::Src0];
  ElementBits bits = op.opcode == Opcode::SetValue ? scalar_bits(ref) : 0;
  const auto bytes =
      std::as_writable_bytes(std::span(&bits, 1)).first(size_of(element.type).count());
  switch (op.opcode) {
    case Opcode::SetValue:
      return write(ref.core, element.space, element.address, bytes);
    case Opcode::GetValue:
      read(ref.core, element.space, element.address, bytes);
      return read_into_register(core, op, element.type, bits);
    default:
      return write_register(core, op.result_registers[0],
                            evaluate(ref, trace_.expressions[op.scalar]));
  }
}

Number Machine::evaluate(OpRef ref, const ScalarExpression& expression) {
  if (const std::optional<Number> value = evaluate_scalar(expression, cores_[ref.core].registers)) {
    return *value;
  }
  const Op& op = trace_[ref];
  findings_.report(Code::Range, op.site, SiteId::None, [&] {
    return diagnose(
        Code::Range, trace_, trace_.issued(ref),
        "this expression divides an integer by zero, shifts by a count outside 0..63 or "
        "needs an integer where a register holds a real",
        "check the values that the registers hold here");
  });
  return {};
}

}  // namespace vusim
