#include "tools/crosscheck/replay_script.h"

#include <fmt/core.h>

#include <algorithm>

#include "isa/table/footprint.h"
#include "sim/run/execution.h"
#include "tools/crosscheck/replay_statement.h"

namespace vusim::crosscheck {
namespace {

// Also compared around each write to gm, in case the replay wrote where the simulator did not.
constexpr Bytes kMargin = kRepeatBytes;
constexpr int kIndexShift = 32;

std::vector<ByteRange> merged_with_margins(std::vector<ByteRange> runs) {
  std::ranges::sort(runs, {}, &ByteRange::begin);
  std::vector<ByteRange> merged;
  for (const ByteRange run : runs) {
    const ByteRange wide{std::max(run.begin - kMargin, Bytes{0}),
                         std::min(run.end + kMargin, kGmBytes)};
    if (merged.empty() || merged.back().end < wide.begin) merged.push_back(wide);
    merged.back().end = std::max(merged.back().end, wide.end);
  }
  return merged;
}

std::vector<WrittenRegion> written_regions(const Trace& trace, const Machine& machine) {
  std::vector<ByteRange> gm_runs;
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.space == Space::Gm && buffer.kind == BufferKind::Output)
      gm_runs.push_back(buffer.bytes);
  }
  trace.for_each_op([&](OpRef, const Op& op) {
    if (op[Role::Dst].space != Space::Gm || !touches_memory(op.opcode)) return;
    footprint_of(op, Role::Dst).for_each_run([&](ByteRange run) { gm_runs.push_back(run); });
  });
  std::vector<WrittenRegion> regions;
  const auto add = [&](CoreIndex core, Space space, ByteRange range) {
    regions.push_back({core, space, range.begin, std::vector<std::byte>(range.size().count())});
    machine.read(core, space, range.begin, regions.back().bytes);
  };
  for (CoreIndex core = 0; core < trace.cores.size(); ++core)
    add(core, Space::Ub, {Bytes{0}, kUbBytes});
  for (const ByteRange range : merged_with_margins(std::move(gm_runs))) add(0, Space::Gm, range);
  return regions;
}

}  // namespace

std::optional<std::uint64_t> execute_and_read(Machine& machine, OpRef ref, const Op& op) {
  machine.execute(ref);
  if (family_of(op.opcode) != Family::Scalar || op.opcode == Opcode::SetValue ||
      op.opcode == Opcode::Scalar)
    return std::nullopt;
  if (op.opcode != Opcode::GetReduceMaxMinCount) return machine.last_read(ref.core);
  const auto index =
      std::get<std::int64_t>(machine.scalar_register(ref.core, op.result_registers[1]));
  return machine.last_read(ref.core) | static_cast<std::uint64_t>(index) << kIndexShift;
}

ReplayScript record_script(Result& result) {
  Trace& trace = result.program.trace;
  Machine machine(trace);
  load_buffers(machine, trace, result.inputs);
  ReplayScript script;
  trace.for_each_op([&](OpRef ref, const Op& op) {
    const std::optional<std::uint64_t> read = execute_and_read(machine, ref, op);
    if (is_replayed(op)) script.steps.push_back({ref, machine.scalar_bits(ref), read});
  });
  script.regions = written_regions(trace, machine);
  return script;
}

Request replay_request(const Result& result, const ReplayScript& script, std::string_view fields) {
  const Trace& trace = result.program.trace;
  Request request(fmt::format("replay cores={} {}", trace.cores.size(), fields));
  for (std::size_t id = 0; id < result.inputs.size(); ++id) {
    if (!result.inputs[id]) continue;
    const Buffer& buffer = trace.buffers[id];
    std::span<const std::byte> rest = result.inputs[id]->bytes;
    buffer.for_each_run([&](ByteRange run) {
      request.add(fmt::format("write at={}:{} core=all", name_of(buffer.space), run.begin.count()),
                  rest.first(run.size().count()));
      rest = rest.subspan(run.size().count());
    });
  }
  for (const ReplayStep& step : script.steps) {
    request.add(replay_statement(trace, step.op, step.scalar));
  }
  return request;
}

}  // namespace vusim::crosscheck
