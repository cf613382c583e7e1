#include "tools/cli/check_runs.h"

#include "sim/report/run_json.h"
#include "sim/report/text.h"
#include "sim/validate.h"
#include "tools/options/packet.h"

namespace vusim {
namespace {

std::string pack_shape(const CheckedShape& shape) {
  PacketWriter packet;
  packet.put(shape.status);
  packet.put(shape.input_elements);
  packet.put(shape.cycles);
  packet.put_diagnostics(shape.diagnostics);
  packet.put(shape.gaps.size());
  for (const std::string& gap : shape.gaps) packet.put_text(gap);
  packet.put_text(shape.json);
  return packet.finish();
}

CheckedShape unpack_shape(std::string_view bytes) {
  PacketReader packet(bytes);
  CheckedShape shape;
  shape.status = packet.take<ShapeStatus>();
  shape.input_elements = packet.take<std::int64_t>();
  shape.cycles = packet.take<Cycles>();
  shape.diagnostics = packet.take_diagnostics();
  shape.gaps.resize(packet.take<std::size_t>());
  for (std::string& gap : shape.gaps) gap = packet.take_text();
  shape.json = packet.take_text();
  return shape;
}

CheckedShape check_shape(Runner& runner, const Source& source, const Params& point,
                         CheckDepth depth) {
  Result result = runner.run(source, point);
  if (depth != CheckDepth::Run) audit_expectations(result, runner.settings().sim);
  CheckedShape shape = checked_shape(result);
  if (depth == CheckDepth::ValidateWithJson && shape.status == ShapeStatus::Failed) {
    shape.json = run_json(result).text();
  }
  return shape;
}

}  // namespace

Expected<SweepCheck> check_sweep(Runner& runner, const std::vector<Source>& sources,
                                 CheckDepth depth) {
  const Sweep& sweep = runner.settings().sweep;
  const auto source_of = [&](std::size_t task) -> const Source& {
    return sources[task % sources.size()];
  };
  const auto point_of = [&](std::size_t task) { return sweep.point(task / sources.size()); };
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const Source& source : sources) names.push_back(source.name);
  SweepTally tally(names);

  PoolTasks tasks{.count = sweep.size() * sources.size(), .progress_label = "Checking"};
  tasks.work = [&](std::size_t task) {
    return pack_shape(check_shape(runner, source_of(task), point_of(task), depth));
  };
  tasks.collect = [&](std::size_t task, std::string_view bytes) {
    CheckedShape shape = unpack_shape(bytes);
    shape.program = task % sources.size();
    shape.point = point_of(task);
    return tally.add(std::move(shape));
  };
  tasks.describe = [&](std::size_t task) {
    return source_of(task).name + " " + params_text(point_of(task));
  };
  if (std::optional<Diagnostic> error = run_in_pool(tasks, runner.settings().jobs)) return *error;
  return tally.finish();
}

}  // namespace vusim
