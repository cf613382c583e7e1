#include "isa/trace/describe.h"

#include <fmt/core.h>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

std::string describe_frame(const Site& site, const Frame& frame) {
  if (frame.value == Frame::kMacroCall) {
    return fmt::format("in {} (called at line {})", site.label, site.line);
  }
  if (frame.value == Frame::kRegionEntry) return "in " + site.label;
  if (site.label.empty()) return fmt::format("iteration {} (line {})", frame.value, site.line);
  return fmt::format("{} = {} (line {})", site.label, frame.value, site.line);
}

}  // namespace

std::string describe(Flag flag) {
  return fmt::format("{}_{}, {}", name_of(flag.from), name_of(flag.to), flag.id);
}

std::string describe_mask(const Op& op) {
  if (op.mask_mode == MaskMode::Counter) {
    return fmt::format("counter mode, {} elements", op.mask.low);
  }
  if (family_of(op.opcode) == Family::Compact) return "all lanes";
  const int limit = is_vector(op.opcode) ? std::min(lanes_per_repeat(op), kMaxLanes) : kMaxLanes;
  const Lanes lanes = Lanes::from_bits(op.mask, limit);
  if (lanes.empty()) return "no lanes";
  if (lanes.count() == limit) return "all lanes";
  if (lanes.span() == 1) return "the first lane";
  if (lanes.continuous()) return fmt::format("the first {} lanes", lanes.span());
  if (lanes.span() <= 64) return fmt::format("lanes {:#x}", op.mask.low);
  return fmt::format("lanes {:#x}{:016x}", op.mask.high, op.mask.low);
}

std::string describe_context(const Trace& trace, CoreIndex core, FrameId frame) {
  std::string text;
  const auto prepend = [&](const std::string& part) {
    text = text.empty() ? part : part + ", " + text;
  };
  for (FrameId id = frame; id != FrameId::None; id = trace[id].parent) {
    prepend(describe_frame(trace[trace[id].site], trace[id]));
  }
  if (trace.cores.size() > 1) prepend(fmt::format("core {}", core));
  return text;
}

std::string first_seen(const std::string& context) {
  return (context.starts_with("in ") ? "first " : "first at ") + context;
}

std::string describe_bytes(const Trace& trace, Space space, BufferId buffer, ByteRange bytes) {
  if (space == Space::Ub && kCompareRegister.contains(bytes)) return "the compare register";
  if (buffer == BufferId::Raw) buffer = trace.buffer_at(space, bytes.begin);
  if (buffer == BufferId::Raw) {
    return fmt::format("{} bytes {}..{}", name_of(space), bytes.begin.count(),
                       bytes.end.count() - 1);
  }
  const Bytes origin = trace[buffer].bytes.begin;
  return fmt::format("bytes {}..{} of {}", (bytes.begin - origin).count(),
                     (bytes.end - origin).count() - 1, trace[buffer].name);
}

std::string_view name_of(Opcode opcode, Role role) {
  if (role == Role::Dst) return "dst";
  if (role == Role::Bits) return "bits";
  if (family_of(opcode) == Family::Sort) return role == Role::Src0 ? "scores" : "indices";
  if (family_of(opcode) == Family::Merge) return "list";
  if (!holds_elements(opcode, Role::Src1)) return role == Role::Src0 ? "src" : "offsets";
  if (role == Role::Src1) return "src1";
  return has_operand(opcode, Role::Src1) ? "src0" : "src";
}

Diagnostic diagnose(Code code, const Trace& trace, const IssuedOp& issued, std::string message,
                    std::string fix) {
  const Op& op = issued.op;
  Diagnostic diagnostic = diagnose(code, trace[op.site], std::move(message), std::move(fix));
  if (const std::string context = describe_context(trace, issued.core, issued.frame);
      !context.empty()) {
    diagnostic.notes.push_back(first_seen(context));
  }
  if (uses_mask(op.opcode)) {
    const std::string origin = op.mask_site == SiteId::None
                                   ? "as at the start"
                                   : fmt::format("set at line {}", trace[op.mask_site].line);
    diagnostic.notes.push_back(fmt::format("mask: {}, {}", describe_mask(op), origin));
  }
  return diagnostic;
}

}  // namespace vusim
