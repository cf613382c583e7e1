#include "sim/check/misread_types.h"

#include <fmt/core.h>

#include <set>

#include "isa/table/instruction_table.h"
#include "isa/trace/data_cache.h"
#include "isa/trace/describe.h"

namespace vusim::checking {
namespace {

const Access* ub_write_of(const Step& step) {
  for (const Access& access : step.accesses()) {
    if (access.storage == Storage::Ub && access.use == Use::Write) return &access;
  }
  return nullptr;
}

// The others move bits, whatever they mean.
bool reads_numbers(const Op& op) {
  const Family family = family_of(op.opcode);
  if (instruction(op.opcode).traits.bit_by_bit) return false;
  return family <= Family::WithScalar || family == Family::Cast || family == Family::Compare;
}

bool is_meant_as_move(const Op& op) {
  if (op.opcode != Opcode::Adds && op.opcode != Opcode::Muls) return false;
  return op.scalar_register == kNoRegister &&
         decode(element_type(op), op.scalar) == (op.opcode == Opcode::Muls ? 1 : 0);
}

// Integers are read as floats, and floats as integers, on purpose.
bool is_misread(const Op& op, DataType type, MisreadTypes::Written written) {
  if (type == written.type) return false;
  if (op.opcode == Opcode::Cast && type == written.source) {
    return bits_of(type) != bits_of(written.type);
  }
  return is_float(type) && is_float(written.type) &&
         (!written.only_carried || written.type == DataType::Bf16 || is_meant_as_move(op));
}

}  // namespace

MisreadTypes::MisreadTypes(const Trace& trace, Findings& findings)
    : trace_(trace), findings_(findings) {
  std::set<DataType> floats;
  for (const Buffer& buffer : trace.buffers) {
    if (!buffer.initialised || !is_float(buffer.type)) continue;
    floats.insert(buffer.type);
    if (buffer.space != Space::Ub) continue;
    buffer.for_each_run([&](ByteRange run) {
      initial_types_.assign(run, {buffer.type, buffer.type, true});
    });
  }
  for (const OpList& ops : trace.cores) {
    for (const Op& op : ops.stored()) {
      mixes_types_ |= op.opcode == Opcode::Cast;
      const bool has_type = is_vector(op.opcode) || is_transfer(op.opcode);
      if (has_type && is_float(element_type(op))) floats.insert(element_type(op));
    }
  }
  mixes_types_ |= floats.size() > 1;
}

void MisreadTypes::access(Core& core, const Step& step) {
  if (!mixes_types_) return;
  const Op& op = step.op();
  RangeMap<bool> misread = spoil_misread_sources(core, step);
  note_result_type(core, step);
  if (core.spoilt.find({Bytes{0}, kUbBytes}) == nullptr) return;

  const bool leaves = writes_gm(op) || op.opcode == Opcode::GetValue || sums_into_accumulator(op);
  UndefinedInputs inputs;
  for (const Access& access : step.accesses()) {
    if (access.storage != Storage::Ub || access.use != Use::Read) continue;
    step.for_each_in(core.spoilt, access, [&](ByteRange, Undefined value) {
      inputs.in_memory = true;
      if (leaves) report(value.origin);
    });
  }
  if (const Access* write = ub_write_of(step); write != nullptr && !leaves) {
    UndefinedBytes gm;
    propagate(trace_, step, inputs, {core.spoilt, gm});
    step.for_each_run(*write, [&](ByteRange run) { misread.erase(run); });
  }
  // The sources themselves are sound, for one who reads them as what they are.
  misread.for_each({Bytes{0}, kUbBytes}, [&](ByteRange part, bool) { core.spoilt.erase(part); });
}

RangeMap<bool> MisreadTypes::spoil_misread_sources(Core& core, const Step& step) {
  RangeMap<bool> misread;
  const Op& op = step.op();
  if (!reads_numbers(op)) return misread;
  for (const Access& access : step.accesses()) {
    if (access.storage != Storage::Ub || access.use != Use::Read) continue;
    const DataType type = op[access.role].type;
    const auto* whole = core.types.find(access.bytes);
    if (whole != nullptr && whole->bytes.contains(access.bytes) && whole->value.type == type)
      continue;
    step.for_each_in(core.types, access, [&](ByteRange part, Written written) {
      if (!is_misread(op, type, written) || core.spoilt.find(part) != nullptr) return;
      const auto next = static_cast<std::size_t>(Origin::FirstRead) + misreads_.size();
      const auto entry = origins_.try_emplace(op.site, static_cast<Origin>(next));
      if (entry.second) misreads_.push_back({step.ref(), access.narrowed_to(part), written});
      core.spoilt.assign(part, {entry.first->second});
      misread.assign(part, true);
    });
  }
  return misread;
}

void MisreadTypes::note_result_type(Core& core, const Step& step) const {
  const Op& op = step.op();
  const Access* write = ub_write_of(step);
  if (write == nullptr) return;
  const DataType type = op[Role::Dst].type;
  std::optional<Written> written;
  if (is_transfer(op.opcode)) {
    // A kernel may take its bf16 input for halves from the start.
    const BufferId from = op[Role::Src0].buffer;
    const bool is_bf16 = type == DataType::F16 && reads_gm(op) && from != BufferId::Raw &&
                         trace_[from].kind == BufferKind::Input &&
                         trace_[from].type == DataType::Bf16;
    written = is_bf16 ? Written{DataType::Bf16, DataType::Bf16, true} : Written{type, type, true};
  } else if (reads_numbers(op) && holds_elements(op.opcode, Role::Dst)) {
    written = {type, op.opcode == Opcode::Cast ? element_type(op) : type};
  }
  const auto* whole = core.types.find(write->bytes);
  if (whole != nullptr && whole->bytes.contains(write->bytes) && whole->value == written) {
    return;
  }
  step.for_each_run(*write, [&](ByteRange run) {
    written ? core.types.assign(run, *written) : core.types.erase(run);
  });
}

void MisreadTypes::discard(Core& core, const Op& op) {
  const Operand& start = op[Role::Dst];
  if (start.space != Space::Ub) return;
  const ByteRange bytes{start.address, start.address + Bytes{static_cast<std::int64_t>(op.scalar)}};
  core.types.erase(bytes);
  core.spoilt.erase(bytes);
}

void MisreadTypes::finish(const Core& core) {
  for (const Buffer& buffer : trace_.buffers) {
    if (buffer.kind != BufferKind::Output || buffer.space != Space::Ub) continue;
    buffer.for_each_run([&](ByteRange run) {
      core.spoilt.for_each(run, [&](ByteRange, Undefined value) { report(value.origin); });
    });
  }
}

void MisreadTypes::report(Origin origin) {
  if (origin < Origin::FirstRead) return;  // pads without a value, which `uninitialised` follows
  const Misread& misread =
      misreads_[static_cast<std::size_t>(origin) - static_cast<std::size_t>(Origin::FirstRead)];
  const Op& op = trace_[misread.ref];
  findings_.report(Code::Lossy, op.site, SiteId::None, [&] {
    const Operand& source = op[misread.access.role];
    const Written written = misread.written;
    const bool in_place = op.opcode == Opcode::Cast && written.source == source.type;
    const char* fix = "Cast the data to this type, or keep the two in buffers of their own";
    if (in_place) fix = "convert each element before a result lands on it, or use another buffer";
    if (is_meant_as_move(op)) {
      fix =
          "move the data with Copy, with DataCopy or as integers: arithmetic does not keep the "
          "bits of what it takes for a NaN";
    }
    return diagnose(
        Code::Lossy, trace_, trace_.issued(misread.ref),
        fmt::format("{} reads {} as {}, but {} {}, and that reaches a result", name_of(op.opcode),
                    describe_bytes(trace_, Space::Ub, source.buffer, misread.access.bytes),
                    name_of(source.type),
                    in_place ? "an earlier Cast has overwritten them with" : "they hold",
                    name_of(written.type)),
        fix);
  });
}

}  // namespace vusim::checking
