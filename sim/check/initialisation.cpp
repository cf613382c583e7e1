#include "sim/check/initialisation.h"

#include <fmt/core.h>

#include <set>

#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"
#include "sim/check/checker.h"

namespace vusim::checking {
namespace {

constexpr ByteRange whole_memory(Space space) { return {Bytes{0}, capacity_of(space)}; }

std::size_t index_of(Origin origin) {
  return static_cast<std::size_t>(origin) - static_cast<std::size_t>(Origin::FirstRead);
}

std::string count_elements(Bytes size, DataType type) {
  const std::int64_t count = ceil_div(size.count(), size_of(type).count());
  return fmt::format("{} element{}", count, count == 1 ? "" : "s");
}

void write_registers(Initialisation::Core& core, const Op& op, Origin origin) {
  for (const std::uint8_t index : op.result_registers) {
    if (index == kNoRegister) continue;
    core.registers[index] = origin;
    core.written_registers.set(index);
    core.register_writes.push_back(origin);
  }
}

std::string_view advice_for_read(const Op& op, const Access& access) {
  if (is_register(access.storage)) return "run the instruction that fills the register first";
  if (kCompareRegister.contains(access.bytes) && is_vector(op.opcode)) {
    return "fill it with CompareToRegister or SetCmpMask first; in C++, a Select that is given its "
           "bits overwrites it";
  }
  if (access.role == Role::Dst) return "the instruction adds to its destination: clear that first";
  if (is_transfer(op.opcode) && access.storage == Storage::Ub && op.repeat > 1 &&
      Bytes{op.burst.bytes} % kBlockBytes != Bytes{0}) {
    return "in the UB each burst starts on a new 32-byte block: copy data that is packed there as "
           "one burst";
  }
  if (is_transfer(op.opcode)) return "write these bytes first, or copy fewer";
  if (!is_vector(op.opcode)) return "write the element first";
  return "write these elements first, or mask them off; if a DataCopy left them out as less than a "
         "block, use DataCopyPad";
}

}  // namespace

Initialisation::Initialisation(const Trace& trace, Findings& findings)
    : trace_(trace), findings_(findings) {
  initial_ub_.assign(hull(whole_memory(Space::Ub), kCompareRegister), {Origin::Unread});
  if (trace.front_end == FrontEnd::Assembly) gm_.assign(whole_memory(Space::Gm), {Origin::Unread});
  const UndefinedState state{initial_ub_, gm_};
  for (const Buffer& buffer : trace.buffers) {
    if (!buffer.initialised) continue;
    buffer.for_each_run([&](ByteRange run) { state[buffer.space].erase(run); });
  }
}

void Initialisation::access(Core& core, const Step& step) {
  const UndefinedInputs inputs = find_undefined_inputs(core, step);
  const Op& op = step.op();
  if (op.scalar_register != kNoRegister && op.scalar == kNeverWritten) {
    report_unwritten_register(step.ref(), op.scalar_register);
  }
  if (step.pipe() == Pipe::S && op.opcode != Opcode::SetValue) {
    return read_scalar(core, step, inputs);
  }
  const Family family = family_of(op.opcode);
  if ((family == Family::Gather || family == Family::BlockGather) && inputs.in_memory) {
    report_use(origin_read(core, step, inputs, Role::Src1), op,
               fmt::format("an address of {}", name_of(op.opcode)));
  }
  const Origin result = propagate(trace_, step, inputs, {core.ub, gm_});
  if (!step.accesses().empty() && is_register(step.accesses().back().storage)) {
    core[step.accesses().back().storage] = result;
  }
}

bool Initialisation::left_garbage(const Step& step) const {
  if (step.accesses().empty()) return false;
  bool found = false;
  step.for_each_in(gm_, step.accesses().back(), [&](ByteRange, Undefined) { found = true; });
  return found;
}

void Initialisation::report_unwritten_register(OpRef ref, int index) {
  findings_.report(Code::Uninitialised, trace_[ref].site, SiteId::None, [&] {
    Diagnostic warning =
        diagnose(Code::Uninitialised, trace_, trace_.issued(ref),
                 fmt::format("nothing has written s{}, so it is read as the integer 0", index),
                 fmt::format("write it first, as with `Scalar s{} = 0`", index));
    warning.severity = Severity::Warning;
    return warning;
  });
}

void Initialisation::compute_scalar(Core& core, OpRef ref) {
  const Op& op = trace_[ref];
  Origin origin = Origin::Defined;
  for (const ScalarStep& step : trace_.expressions[op.scalar]) {
    if (const auto* read = std::get_if<RegisterRead>(&step)) {
      origin = earliest(origin, core.registers[read->index]);
      if (!core.written_registers[read->index]) report_unwritten_register(ref, read->index);
    }
  }
  write_registers(core, op, origin);
}

void Initialisation::discard(Core& core, const Op& op) {
  const Operand& start = op[Role::Dst];
  const Bytes size{static_cast<std::int64_t>(op.scalar)};
  const UndefinedState state{core.ub, gm_};
  state[start.space].assign({start.address, start.address + size}, {Origin::Unread});
}

void Initialisation::finish(const UndefinedBytes& ub) {
  for (const Buffer& buffer : trace_.buffers) {
    if (buffer.kind != BufferKind::Output || buffer.optional) continue;
    check_output(buffer, buffer.space == Space::Ub ? ub : gm_);
    if (buffer.space == Space::Gm) buffer.for_each_run([&](ByteRange run) { gm_.erase(run); });
  }
  if (trace_.front_end == FrontEnd::Cpp) check_left_in_gm();
}

UndefinedInputs Initialisation::find_undefined_inputs(Core& core, const Step& step) {
  UndefinedInputs inputs;
  const Op& op = step.op();
  if (op.scalar_register != kNoRegister && op.scalar < core.register_writes.size()) {
    inputs.scalar = core.register_writes[op.scalar];
  }
  const UndefinedState state{core.ub, gm_};
  for (const Access& access : step.accesses()) {
    if (access.use == Use::Write) break;
    Origin& first_read = inputs.first_read[static_cast<std::size_t>(access.role)];
    if (is_register(access.storage)) {
      if (core[access.storage] == Origin::Unread) note_first_read(step, access, first_read);
      continue;
    }
    step.for_each_in(state[space_of(access.storage)], access, [&](ByteRange part, Undefined value) {
      inputs.in_memory = true;
      if (value.origin != Origin::Unread) return;
      note_first_read(step, access.narrowed_to(part), first_read);
    });
  }
  return inputs;
}

// Makes `origin` if this is the operand's first undefined part, and otherwise widens it.
void Initialisation::note_first_read(const Step& step, const Access& part, Origin& origin) {
  if (origin == Origin::Defined) {
    origin = static_cast<Origin>(first_reads_.size() + static_cast<std::size_t>(Origin::FirstRead));
    first_reads_.push_back({step.ref(), part, part.bytes.size()});
    return;
  }
  FirstRead& read = first_reads_[index_of(origin)];
  read.access.bytes = hull(read.access.bytes, part.bytes);
  read.size = std::min(read.size + part.bytes.size(), read.access.bytes.size());
}

// The earliest origin of anything undefined in one source.
Origin Initialisation::origin_read(Core& core, const Step& step, const UndefinedInputs& inputs,
                                   Role role) {
  Origin origin = Origin::Defined;
  const UndefinedState state{core.ub, gm_};
  for (const Access& access : step.accesses()) {
    if (access.role != role) continue;
    if (is_register(access.storage)) return inputs.after_read(role, core[access.storage]);
    step.for_each_in(state[space_of(access.storage)], access, [&](ByteRange, Undefined value) {
      origin = earliest(origin, inputs.after_read(role, value.origin));
    });
  }
  return origin;
}

void Initialisation::read_scalar(Core& core, const Step& step, const UndefinedInputs& inputs) {
  const Origin origin = origin_read(core, step, inputs, Role::Src0);
  if (trace_.front_end == FrontEnd::Cpp)
    report_use(origin, step.op(), "a value that the kernel reads");
  write_registers(core, step.op(), origin);
}

void Initialisation::check_output(const Buffer& buffer, const UndefinedBytes& memory) {
  if (memory.find(buffer.bytes) == nullptr) return;
  const Site& declaration = trace_[buffer.site];
  Bytes unwritten;
  Bytes first_unwritten;
  std::set<Origin> counted;
  const auto visit = [&](ByteRange part, Undefined value) {
    if (value.origin == Origin::Unread) {
      if (unwritten == Bytes{0}) first_unwritten = part.begin;
      unwritten += part.size();
    } else if (counted.insert(value.origin).second) {
      const SiteId site = trace_[first_read(value.origin).ref].site;
      findings_.report(Code::Uninitialised, site, buffer.site, [&] {
        Diagnostic diagnostic = diagnose_read(value.origin, buffer.element_name(part.begin));
        relate(diagnostic, declaration, "the output is declared here");
        return diagnostic;
      });
    }
  };
  buffer.for_each_run([&](ByteRange run) { memory.for_each(run, visit); });
  if (unwritten == Bytes{0}) return;
  findings_.report(Code::Uninitialised, buffer.site, SiteId::None,
                   [&] { return describe_unwritten(trace_, buffer, unwritten, first_unwritten); });
}

// Nothing declares these bytes as results, so they may be mere padding.
void Initialisation::check_left_in_gm() {
  std::set<Origin> counted;
  gm_.for_each(whole_memory(Space::Gm), [&](ByteRange part, Undefined value) {
    if (value.origin == Origin::Unread || !counted.insert(value.origin).second) return;
    const SiteId site = trace_[first_read(value.origin).ref].site;
    findings_.report(Code::Uninitialised, site, SiteId::None, [&] {
      const BufferId buffer = trace_.buffer_at(Space::Gm, part.begin);
      Diagnostic diagnostic =
          diagnose_read(value.origin, describe_bytes(trace_, Space::Gm, buffer, part));
      diagnostic.severity = Severity::Warning;
      return diagnostic;
    });
  });
}

const Initialisation::FirstRead& Initialisation::first_read(Origin origin) const {
  return first_reads_[index_of(origin)];
}

Diagnostic Initialisation::diagnose_read(Origin origin, const std::string& consequence) const {
  const FirstRead& read = first_read(origin);
  const Op& op = trace_[read.ref];
  const Operand& operand = op[read.access.role];
  const std::string what =
      is_register(read.access.storage)
          ? "a register that nothing filled"
          : fmt::format("{} that nothing wrote, {} {}", count_elements(read.size, operand.type),
                        read.size == read.access.bytes.size() ? "at" : "among",
                        describe_bytes(trace_, operand.space, operand.buffer, read.access.bytes));
  return diagnose(
      Code::Uninitialised, trace_, trace_.issued(read.ref),
      fmt::format("{} reads {}, and the garbage reaches {}", name_of(op.opcode), what, consequence),
      std::string(advice_for_read(op, read.access)));
}

void Initialisation::report_use(Origin origin, const Op& user, std::string_view what) {
  if (origin == Origin::Defined) return;
  const SiteId site = trace_[first_read(origin).ref].site;
  findings_.report(Code::Uninitialised, site, user.site, [&] {
    Diagnostic diagnostic = diagnose_read(origin, std::string(what));
    // Every GatherMask in C++ reads its count, whether or not the kernel looks at it.
    if (user.opcode == Opcode::GetRsvdCnt) diagnostic.severity = Severity::Warning;
    // A kernel may have written zeros there through a plain pointer, which no trace shows.
    if (trace_.front_end == FrontEnd::Cpp && first_read(origin).access.storage == Storage::Gm) {
      diagnostic.severity = Severity::Warning;
    }
    if (user.site != site) relate(diagnostic, trace_[user.site], "used here");
    return diagnostic;
  });
}

}  // namespace vusim::checking

namespace vusim {

Diagnostic describe_unwritten(const Trace& trace, const Buffer& output, Bytes unwritten,
                              Bytes first) {
  return diagnose(Code::Uninitialised, trace[output.site],
                  fmt::format("output {} is left with {} of {} unwritten, starting at {}",
                              output.name, checking::count_elements(unwritten, output.type),
                              output.shape.elements(), output.element_name(first)),
                  "write every element: look at the masks, repeat counts and copy lengths");
}

}  // namespace vusim
