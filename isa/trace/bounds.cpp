#include "isa/trace/bounds.h"

#include <fmt/core.h>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"
#include "isa/trace/describe.h"

namespace vusim {
namespace {

// More repeats than this can only re-read the same bytes, and would take minutes to simulate.
constexpr std::int64_t kMostCountedRepeats = 65535;
constexpr std::size_t kLayoutLines = 16;

Bytes alignment_of(const Op& op, Role role) {
  const Operand& operand = op[role];
  if (operand.space == Space::Gm && op.opcode == Opcode::DataCopyPad) return Bytes{1};
  if (operand.space == Space::Gm || op.opcode == Opcode::GetValue ||
      op.opcode == Opcode::SetValue) {
    return size_of(operand.type);
  }
  if (role == Role::Dst && is_reduction(op.opcode)) return std::min(result_unit(op), kBlockBytes);
  if (family_of(op.opcode) == Family::RegisterMove) return kCompareRegister.size();
  return family_of(op.opcode) == Family::Merge && role != Role::Dst ? kRecordBytes : kBlockBytes;
}

Diagnostic describe_misalignment(const Trace& trace, const IssuedOp& issued, Role role) {
  const Op& op = issued.op;
  const Operand& operand = op[role];
  const std::int64_t needed = alignment_of(op, role).count();
  const std::int64_t address = operand.address.count();
  const std::string name = operand.buffer == BufferId::Raw
                               ? ""
                               : " (" + trace[operand.buffer].element_name(operand.address) + ")";
  return diagnose(Code::Misaligned, trace, issued,
                  fmt::format("{} of {}{} is at {} address {}, but must be {}-byte aligned",
                              name_of(op.opcode, role), name_of(op.opcode), name,
                              name_of(operand.space), address, needed),
                  fmt::format("start it at a multiple of {} bytes, such as {}", needed,
                              address - (address & (needed - 1)) + needed));
}

Diagnostic describe_overrun(const Trace& trace, const IssuedOp& issued, Role role,
                            ByteRange extent) {
  const Op& op = issued.op;
  const Operand& operand = op[role];
  const bool raw = operand.buffer == BufferId::Raw;
  const ByteRange room =
      raw ? ByteRange{Bytes{0}, capacity_of(operand.space)} : trace[operand.buffer].bytes;
  const bool past_end = extent.end > room.end;
  std::string message =
      fmt::format("{} {} bytes {}..{} of {}, which has {}: {} bytes {}", name_of(op.opcode),
                  role == Role::Dst ? "writes" : "reads", (extent.begin - room.begin).count(),
                  (extent.end - room.begin).count() - 1,
                  raw ? name_of(operand.space) : trace[operand.buffer].name, room.size().count(),
                  (past_end ? extent.end - room.end : room.begin - extent.begin).count(),
                  past_end ? "past its end" : "before its start");
  const BufferId victim =
      trace.buffer_at(operand.space, past_end ? std::max(room.end, extent.begin) : extent.begin);
  if (victim != BufferId::Raw) message += ", into " + trace[victim].name;
  Diagnostic diagnostic = diagnose(Code::OutOfBounds, trace, issued, std::move(message),
                                   "correct the offset, the count or the strides");
  if (!raw && trace[operand.buffer].site != SiteId::None) {
    relate(diagnostic, trace[trace[operand.buffer].site], "declared here");
  }
  return diagnostic;
}

std::vector<std::string> describe_layout(const Trace& trace) {
  std::vector<std::string> lines;
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.space != Space::Ub) continue;
    lines.push_back(fmt::format("{}: ub bytes {}..{} ({} bytes)", buffer.name,
                                buffer.bytes.begin.count(), buffer.bytes.end.count() - 1,
                                buffer.bytes.size().count()));
  }
  if (lines.size() > kLayoutLines) lines.erase(lines.begin(), lines.end() - kLayoutLines);
  return lines;
}

bool fits_memory(Space space, ByteRange bytes) {
  return ByteRange{Bytes{0}, capacity_of(space)}.contains(bytes);
}

}  // namespace

void check_placement(const Trace& trace, Findings& findings) {
  const Buffer& buffer = trace.buffers.back();
  if (fits_memory(buffer.space, buffer.bytes)) return;
  const Bytes excess = buffer.bytes.end - capacity_of(buffer.space);
  const bool in_ub = buffer.space == Space::Ub;
  const Code code = in_ub ? Code::UbOverflow : Code::Limit;
  // One report is enough: every later buffer lies beyond this one.
  findings.report(code, SiteId::None, SiteId::None, [&] {
    Diagnostic diagnostic = diagnose(
        code, trace[buffer.site],
        fmt::format("{} ends {} bytes beyond the {}", buffer.name, excess.count(),
                    in_ub ? "192 KiB Unified Buffer" : "16 GiB of global memory"),
        in_ub ? "use smaller tiles, or let buffers that are never live together share an address"
              : "use a smaller buffer");
    if (in_ub) diagnostic.notes = describe_layout(trace);
    return diagnostic;
  });
}

bool BoundsChecker::check(const Trace& trace, const IssuedOp& issued, Findings& findings) {
  const Op& op = issued.op;
  const Footprints footprints = footprints_of(op);
  for (const Argument argument : instruction(op.opcode).arguments) {
    if (argument > Argument::Bits) continue;
    const auto role = static_cast<Role>(argument);
    const Footprint& footprint = footprints[static_cast<std::size_t>(role)];
    if (footprint.empty() && !is_scattered(op, role)) continue;
    if (!check_operand(trace, issued, role, footprint, findings)) return false;
  }
  if (has_operand_list(op.opcode) && !check_list(trace, issued, findings)) return false;
  if (op.mask_mode == MaskMode::Normal || !uses_mask(op.opcode)) return true;
  if (op.mask.low <= kMostCountedRepeats && !counts_per_repeat(op.opcode)) return true;
  const Repeats repeats = repeats_of(op);
  const bool long_repeats = family_of(op.opcode) == Family::Compact;
  const std::int64_t count =
      repeats.count * (long_repeats ? ceil_div(repeats.body.span(), kMaxLanes) : 1);
  if (count <= kMostCountedRepeats) return true;
  findings.report(Code::Limit, op.site, SiteId::None, [&] {
    return diagnose(Code::Limit, trace, issued,
                    fmt::format("one instruction may run {} repeats, and this one would run {}",
                                kMostCountedRepeats, count),
                    "use a smaller count");
  });
  return false;
}

bool BoundsChecker::check_list(const Trace& trace, const IssuedOp& issued, Findings& findings) {
  Op entry = issued.op;
  for (const ListedOperand& listed : trace.list_of(issued.op)) {
    const Footprint footprint = footprint_of(issued.op, listed);
    entry[listed.role].address = listed.address;
    entry[listed.role].buffer = listed.buffer;
    if (!footprint.empty() && !check_operand(trace, {entry, issued.core, issued.frame}, listed.role,
                                             footprint, findings)) {
      return false;
    }
  }
  return true;
}

bool BoundsChecker::check_operand(const Trace& trace, const IssuedOp& issued, Role role,
                                  const Footprint& footprint, Findings& findings) {
  const Operand& operand = issued.op[role];
  if ((operand.address.count() & (alignment_of(issued.op, role).count() - 1)) != 0) {
    findings.report(Code::Misaligned, issued.op.site, SiteId::None,
                    [&] { return describe_misalignment(trace, issued, role); });
    return false;
  }
  if (footprint.empty()) return true;
  const ByteRange extent = footprint.extent();
  const bool raw = operand.buffer == BufferId::Raw;
  if (!raw && !fits_memory(operand.space, trace[operand.buffer].bytes)) return false;
  if (raw ? fits_memory(operand.space, extent) : trace[operand.buffer].bytes.contains(extent)) {
    return true;
  }
  report_overrun(trace, issued, role, extent, findings);
  return false;
}

void BoundsChecker::report_overrun(const Trace& trace, const IssuedOp& issued, Role role,
                                   ByteRange extent, Findings& findings) {
  const Op& op = issued.op;
  Diagnostic& diagnostic = findings.report(Code::OutOfBounds, op.site, SiteId::None, [&] {
    needed_[op.site] = {op[role].buffer, Bytes{0}};
    return describe_overrun(trace, issued, role, extent);
  });
  auto& [reported, needed] = needed_[op.site];
  if (op[role].buffer == BufferId::Raw || op[role].buffer != reported) return;
  const Buffer& buffer = trace[op[role].buffer];
  if (extent.end <= buffer.bytes.end || extent.end - buffer.bytes.begin <= needed) return;
  needed = extent.end - buffer.bytes.begin;
  const Bytes packed = Bytes{op.burst.bytes} * op.repeat;
  if (op.opcode == Opcode::DataCopyPad && buffer.space == Space::Ub && op.repeat > 1 &&
      Bytes{op.burst.bytes} % kBlockBytes != Bytes{0} &&
      extent.begin + packed <= buffer.bytes.end &&
      (role == Role::Dst ? op.burst.dst_gap : op.burst.src_gap) == 0) {
    diagnostic.fix = fmt::format(
        "in the UB each burst starts on a new 32-byte block, so these of {} bytes lie {} apart; "
        "if the data is packed there, copy it as one burst of {} bytes",
        op.burst.bytes, footprint_of(op, role).repeat_stride.count(), packed.count());
    return;
  }
  diagnostic.fix =
      fmt::format("give {} the {} bytes that this line needs, or {}", buffer.name, needed.count(),
                  op.opcode == Opcode::DataCopy ? "copy less (DataCopyPad moves any length)"
                                                : "reduce the offset, the count or the strides");
}

}  // namespace vusim
