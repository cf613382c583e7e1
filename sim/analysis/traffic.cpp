#include "sim/analysis/traffic.h"

#include <algorithm>
#include <vector>

#include "isa/table/footprint.h"
#include "isa/table/instruction_table.h"

namespace vusim {
namespace {

Bytes bytes_in_gm(const Op& op, Role role) {
  if (op[role].space != Space::Gm) return {};
  const Footprint footprint = footprint_of(op, role);
  if (footprint.empty()) return {};
  Bytes burst;
  footprint.for_each_run(/*repeat=*/0, [&](ByteRange run) { burst += run.size(); });
  return burst * footprint.repeats.count;
}

Bytes covered_by(std::vector<ByteRange> ranges) {
  std::ranges::sort(ranges, {}, &ByteRange::begin);
  Bytes covered;
  Bytes reached;
  for (const ByteRange range : ranges) {
    if (range.end <= reached) continue;
    covered += range.end - std::max(range.begin, reached);
    reached = range.end;
  }
  return covered;
}

Bytes ub_peak_of(const Trace& trace) {
  std::vector<ByteRange> owned;
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.space == Space::Ub) owned.push_back(buffer.bytes);
  }
  Bytes peak;
  for (const OpList& ops : trace.cores) {
    std::vector<ByteRange> used = owned;
    for (const Op& op : ops.stored()) {
      if (!touches_memory(op.opcode)) continue;
      for (const Role role : kRoles) {
        if (op[role].space != Space::Ub || op[role].buffer != BufferId::Raw ||
            !has_operand(op.opcode, role))
          continue;
        if (const ByteRange reach = footprint_of(op, role).extent(); !reach.empty()) {
          used.push_back(reach);
        }
      }
    }
    peak = std::max(peak, covered_by(std::move(used)));
  }
  return peak;
}

}  // namespace

Traffic traffic_of(const Result& result) {
  if (!result.ran) return {};
  const Trace& trace = result.program.trace;
  Traffic traffic{.l2_hit_share = result.timing.l2_hit_share, .ub_peak = ub_peak_of(trace)};
  trace.for_each_op([&](OpRef, const Op& op) {
    if (is_vector(op.opcode) || !touches_memory(op.opcode)) return;
    traffic.read += bytes_in_gm(op, Role::Src0);
    traffic.written += bytes_in_gm(op, Role::Dst);
  });
  if (result.timing.cycles > Cycles{}) {
    constexpr double kBytesPerUsAtOneGbPerS = 1e3;
    traffic.gb_per_s = static_cast<double>((traffic.read + traffic.written).count()) /
                       result.time_us() / kBytesPerUsAtOneGbPerS;
  }
  return traffic;
}

}  // namespace vusim
