#include "sim/report/run_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "sim/analysis/traffic.h"
#include "sim/analysis/verdict.h"
#include "sim/report/finding_cap.h"

namespace vusim {
namespace {

constexpr std::int64_t kJsonOutputElements = 64;

Json stalls_json(const CycleSplit& split) {
  Json stalls = Json::object();
  for (std::size_t index = 0; index < kStallReasonCount; ++index) {
    if (split.stalls[index] == Cycles{}) continue;
    stalls.add(name_of(static_cast<StallReason>(index)), split.stalls[index]);
  }
  return stalls;
}

Json pipes_json(const Timing& timing) {
  Json pipes = Json::object();
  for (const Pipe pipe : kPipes) {
    const PipeUsage& usage = timing.pipes[index_of(pipe)];
    pipes.add(name_of(pipe), Json::object()
                                 .add("busy", usage.busy)
                                 .add("working", usage.split.working)
                                 .add("stalled", usage.split.stalled())
                                 .add("idle", usage.idle)
                                 .add("stalls", stalls_json(usage.split)));
  }
  return pipes;
}

Json site_cost_json(Json object, const SiteCost& cost) {
  object.add("count", cost.count).add("working", cost.split.working).add("lead_in", cost.lead_in);
  return object.add("stalls", stalls_json(cost.split));
}

Json lines_json(const Result& result) {
  Json lines = Json::array();
  for (std::size_t index = 0; index < result.timing.sites.size(); ++index) {
    const SiteCost& cost = result.timing.sites[index];
    if (cost.count == 0) continue;
    const Site& site = result.program.trace[static_cast<SiteId>(index)];
    const Json place =
        Json::object().add("file", site.file).add("line", site.line).add("text", site.text);
    const Json on_last_core = site_cost_json(Json::object(), result.timing.last_core_sites[index]);
    lines.push(site_cost_json(place, cost).add("on_last_core", on_last_core));
  }
  return lines;
}

Json regions_json(const Timing& timing) {
  Json regions = Json::array();
  for (const RegionCost& region : timing.regions) {
    regions.push(Json::object()
                     .add("name", region.name)
                     .add("cycles", region.cycles)
                     .add("count", region.count));
  }
  return regions;
}

Json uncertainty_json(const Result& result) {
  const Estimate estimate = estimate_of(result.timing, result.chip);
  return Json::object().add("low", estimate.low()).add("high", estimate.high());
}

Json traffic_json(const Traffic& traffic) {
  return Json::object()
      .add("read_bytes", traffic.read)
      .add("written_bytes", traffic.written)
      .add("gb_per_s", traffic.gb_per_s)
      .add("l2_hit_share", traffic.l2_hit_share)
      .add("ub_peak_bytes", traffic.ub_peak);
}

Json elements_json(const Tensor& values) {
  Json elements = Json::array();
  for (std::int64_t index = 0; index < std::min(values.size(), kJsonOutputElements); ++index) {
    elements.push(is_float(values.type) ? Json(values.value(index))
                                        : Json(decode_integer(values.type, values.bits(index))));
  }
  return elements;
}

Json outputs_json(const Result& result) {
  Json outputs = Json::object();
  for (const BufferValues& kept : result.buffers) {
    const Buffer& buffer = result.program.trace[kept.buffer];
    if (buffer.kind == BufferKind::Output) outputs.add(buffer.name, elements_json(kept.values));
  }
  return outputs;
}

Json value_check_json(const ValueCheck& check) {
  constexpr std::array kAgainstNames{"exact", "cuda-library", "cuda-replay"};
  const bool made = check.not_checked.empty();
  Json json = Json::object();
  json.add("buffer", check.buffer)
      .add("against", kAgainstNames[static_cast<std::size_t>(check.against)])
      .add("backend", check.on_gpu ? "gpu" : "host")
      .add("ok", made && check.agreement.ok)
      .add("error", made ? Json(check.agreement.error) : Json())
      .add("bound", made ? Json(check.agreement.bound) : Json())
      .add("formula", check.formula);
  if (check.on_gpu) json.add("device", check.device);
  if (!made) json.add("not_checked", check.not_checked);
  return json;
}

Json insertions_json(const Result& result) {
  Json insertions = Json::array();
  for (const Insertion& insertion : result.insertions) {
    const Site& site = result.program.trace[insertion.before];
    insertions.push(Json::object()
                        .add("file", site.file)
                        .add("line", site.line)
                        .add("text", insertion.text)
                        .add("count", insertion.count));
  }
  return insertions;
}

Json diagnostic_json(const Diagnostic& diagnostic) {
  Json notes = Json::array();
  for (const std::string& note : diagnostic.notes) notes.push(note);
  const std::optional<Place>& related = diagnostic.related;
  return Json::object()
      .add("code", info(diagnostic.code).name)
      .add("severity", diagnostic.severity == Severity::Error ? "error" : "warning")
      .add("file", diagnostic.place.file)
      .add("line", diagnostic.place.line)
      .add("column", diagnostic.place.column)
      .add("related_file", related ? Json(related->file) : Json())
      .add("related_line", related ? Json(related->line) : Json())
      .add("message", diagnostic.message)
      .add("fix", diagnostic.fix)
      .add("notes", notes)
      .add("count", diagnostic.count);
}

Json tiling_json(const ChosenTiling& tiling) {
  std::string data;
  for (const std::uint8_t byte : tiling.data) data += fmt::format("{:02x}", byte);
  return Json::object()
      .add("kernel", tiling.kernel)
      .add("key", tiling.key)
      .add("blocks", tiling.blocks)
      .add("workspace_bytes", tiling.workspace.count())
      .add("data", data);
}

}  // namespace

Json run_json(const Result& result, WithLines lines) {
  Json checks = Json::array();
  for (const ValueCheck& check : result.checks) checks.push(value_check_json(check));
  Json assumed = Json::array();
  for (const std::size_t index : result.timing.assumptions) {
    assumed.push(result.chip.parameters()[index].key);
  }

  Json stand_ins = Json::array();
  for (const std::string& name : result.stand_ins) stand_ins.push(name);

  const Verdict verdict = verdict_of(result);
  Json run = Json::document(result.ok());
  run.add("program", result.program.name)
      .add("chip", result.chip.name())
      .add("params", params_json(result.program.params))
      .add("cycles", result.ran ? Json(result.timing.cycles) : Json())
      .add("time_us", result.ran ? Json(result.time_us()) : Json())
      .add("uncertainty", result.ran ? uncertainty_json(result) : Json())
      .add("launch_us", result.ran ? Json(result.timing.launch_us) : Json())
      .add("warm", result.timing.warm)
      .add("instructions", result.instructions)
      .add("cores", result.program.trace.cores.size())
      .add("bound", verdict.limit ? name_of(*verdict.limit) : name_of(verdict.cause))
      .add("cause", name_of(verdict.cause))
      .add("verdict", verdict.sentence)
      .add("pipes", pipes_json(result.timing))
      .add("regions", regions_json(result.timing))
      .add("traffic", traffic_json(traffic_of(result)))
      .add("last_core", result.ran ? Json(result.timing.last_core) : Json());
  if (lines == WithLines::Yes) run.add("lines", lines_json(result));
  run.add("outputs", outputs_json(result))
      .add("checks", checks)
      .add("inserted", insertions_json(result))
      .add("assumed", assumed)
      .add("tiling", result.tiling ? tiling_json(*result.tiling) : Json())
      .add("stand_ins", stand_ins)
      .add("printed", result.printed)
      .add("diagnostics", diagnostics_json(result.diagnostics));
  return run;
}

Json params_json(const Params& params) {
  Json object = Json::object();
  for (const Param& param : params) {
    if (const auto* integer = std::get_if<std::int64_t>(&param.value)) {
      object.add(param.name, *integer);
    } else if (const auto* real = std::get_if<double>(&param.value)) {
      object.add(param.name, *real);
    } else {
      object.add(param.name, name_of(std::get<DataType>(param.value)));
    }
  }
  return object;
}

Json diagnostics_json(const Diagnostics& diagnostics) {
  Json array = Json::array();
  for (const ListedFinding& listed : FindingCap().admit(diagnostics)) {
    array.push(diagnostic_json(*listed.finding).add("omitted", listed.omitted));
  }
  return array;
}

Json failure_json(const Diagnostics& diagnostics) {
  return Json::document(false).add("diagnostics", diagnostics_json(diagnostics));
}

}  // namespace vusim
