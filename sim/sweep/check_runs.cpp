#include "sim/sweep/check_runs.h"

#include "sim/run/packet.h"

namespace vusim {

// The parent knows the program and the point.
template <class Archive>
void serialize(Archive& archive, CheckedShape& shape) {
  archive(shape.status, shape.input_elements, shape.cycles, shape.diagnostics, shape.gaps,
          shape.json, shape.hung);
}

Expected<SweepCheck> check_sweep(const Study& study, CheckDepth depth, const RunWriter& write_run,
                                 Progress progress) {
  const std::vector<Workload>& workloads = study.workloads;
  const auto point_of = [&](std::size_t task) {
    return study.sweep.point(task / workloads.size());
  };
  std::vector<std::string> names;
  names.reserve(workloads.size());
  for (const Workload& workload : workloads) names.push_back(workload.name);
  SweepTally tally(names);

  PoolTasks tasks{.count = study.sweep.size() * workloads.size(), .progress = std::move(progress)};
  tasks.work = [&](std::size_t task) {
    const Workload& workload = workloads[task % workloads.size()];
    const Result result = depth == CheckDepth::Run ? workload.run(point_of(task), study.sim)
                                                   : workload.validate(point_of(task), study.sim);
    CheckedShape shape = checked_shape(result);
    if (write_run && shape.status == ShapeStatus::Failed) shape.json = write_run(result);
    return pack(shape);
  };
  tasks.collect = [&](std::size_t task, std::string_view bytes) {
    auto shape = unpack<CheckedShape>(bytes);
    shape.program = task % workloads.size();
    shape.point = point_of(task);
    return tally.add(std::move(shape));
  };
  tasks.describe = [&](std::size_t task) {
    return names[task % names.size()] + " " + params_text(point_of(task));
  };
  if (std::optional<Diagnostic> error = run_in_pool(tasks, study.jobs)) return *error;
  return tally.finish();
}

}  // namespace vusim
