#include "sim/report/run_text.h"

#include <fmt/core.h>

#include <algorithm>

#include <sstream>
#include "isa/io/data_file.h"
#include "sim/analysis/caveats.h"
#include "sim/analysis/traffic.h"
#include "sim/analysis/verdict.h"
#include "sim/report/phrases.h"
#include "sim/sweep/comparison.h"

namespace vusim {
namespace {

constexpr std::size_t kMostLinesShown = 100;
constexpr std::size_t kMostReasonsBesideLines = 4;
constexpr int kOutputPreviewWidth = 72;
constexpr int kRegionBarWidth = 24;

// Without its indentation, alignment and comment.
std::string statement_of(const Site& site) {
  std::string statement;
  for (const char byte : printable(std::string_view(site.text).substr(0, site.comment_at))) {
    if (byte != ' ' || (!statement.empty() && statement.back() != ' ')) statement += byte;
  }
  if (statement.ends_with(' ')) statement.pop_back();
  return statement;
}

// The line number, after the file's name if the table has lines of several files.
std::string line_label(const Site& site, bool with_file) {
  if (!with_file) return std::to_string(site.line);
  return fmt::format("{}:{}", site.file.substr(site.file.rfind('/') + 1), site.line);
}

std::string run_summary(const Result& result, const Style& style) {
  std::string setting = " on " + result.chip.name();
  if (result.timing.warm) setting += " (warm)";
  if (!result.program.params.empty()) setting += " with " + params_text(result.program.params);
  return fmt::format("{}{}\n{} (modelled), {:.4g} us at {} MHz; {} on {}\n",
                     style.paint(Tone::Strong, result.program.name), printable(setting),
                     style.paint(Tone::Strong, counted(result.timing.cycles.count(), "cycle")),
                     result.time_us(), result.chip.clock_mhz(),
                     counted(result.instructions, "instruction"),
                     counted(std::ssize(result.program.trace.cores), "core"));
}

std::string outputs_section(const Result& result, const Style& style) {
  Table table({{}, {}, {.elastic = true}});
  for (const BufferValues& kept : result.buffers) {
    const Buffer& buffer = result.program.trace[kept.buffer];
    if (buffer.kind != BufferKind::Output) continue;
    table.add_row({buffer.name,
                   {type_and_shape(buffer.type, buffer.shape), Tone::Faint},
                   values_preview(kept.values, kOutputPreviewWidth)});
  }
  return table.empty() ? "" : heading("Outputs", style) + table.text(style);
}

std::string checks_section(const Result& result, const Style& style) {
  Table table({{}, {.elastic = true}, {}, {}});
  std::string reasons;
  for (const ValueCheck& check : result.checks) {
    const bool made = check.not_checked.empty();
    const Agreement& agreement = check.agreement;
    table.add_row(
        {check_verdict(check), check_subject(check), checker_name(check),
         made ? fmt::format("error {:.2g}, bound {:.2g}", agreement.error, agreement.bound) : ""});
    if (made) continue;
    reasons += "  " + wrap(fmt::format("{} was not checked by {}: {}", check.buffer,
                                       checker_name(check), check.not_checked),
                           /*indent=*/2);
  }
  return table.empty() ? "" : heading("Checks", style) + table.text(style) + reasons;
}

std::vector<SiteId> executed_sites(const Timing& timing) {
  std::vector<SiteId> sites;
  for (std::size_t index = 0; index < timing.sites.size(); ++index) {
    if (timing.sites[index].count > 0) sites.push_back(static_cast<SiteId>(index));
  }
  return sites;
}

const SiteCost& cost_of_site(const Timing& timing, SiteId site) {
  return timing.sites[static_cast<std::size_t>(site)];
}

const SiteCost& cost_on_last_core(const Timing& timing, SiteId site) {
  return timing.last_core_sites[static_cast<std::size_t>(site)];
}

void keep_costliest(std::vector<SiteId>& sites, const Timing& timing) {
  std::ranges::stable_sort(sites, std::greater{}, [&](SiteId site) {
    const CycleSplit& split = cost_on_last_core(timing, site).split;
    return split.working + split.stalled();
  });
  sites.resize(kMostLinesShown);
  std::ranges::sort(sites);
}

bool spans_files(const Trace& trace, const std::vector<SiteId>& sites) {
  return std::ranges::any_of(
      sites, [&](SiteId site) { return trace[site].file != trace[sites.front()].file; });
}

std::string lines_section(const Result& result, const Style& style) {
  const Trace& trace = result.program.trace;
  std::vector<SiteId> sites = executed_sites(result.timing);
  if (sites.empty()) return {};
  std::string title = "Cycles by line";
  if (trace.cores.size() > 1) {
    title += fmt::format(" on core {}, the last to finish", result.timing.last_core);
  }
  title += ": working, and stalled by reason";
  if (sites.size() > kMostLinesShown) {
    title += fmt::format(" (the costliest {} of {})", kMostLinesShown, grouped(std::ssize(sites)));
    keep_costliest(sites, result.timing);
  }

  std::vector<CycleSplit> splits;
  for (const SiteId site : sites) splits.push_back(cost_on_last_core(result.timing, site).split);
  const SplitColumns split_columns(splits, kMostReasonsBesideLines);
  std::vector<Column> columns{
      {"line", Align::Right}, {.heading = "instruction", .elastic = true}, {"count", Align::Right}};
  const bool with_cpp = trace.front_end == FrontEnd::Cpp;
  if (with_cpp) columns.push_back({"C++ on S", Align::Right});
  split_columns.add_columns(columns);
  Table table(columns);
  const bool with_file = spans_files(trace, sites);
  for (const SiteId site : sites) {
    const SiteCost& cost = cost_on_last_core(result.timing, site);
    std::vector<Cell> cells{{line_label(trace[site], with_file), Tone::Faint},
                            statement_of(trace[site]),
                            grouped(cost.count)};
    if (with_cpp) cells.emplace_back(grouped(cost.lead_in.count()));
    split_columns.add_cells(cells, cost.split);
    table.add_row(std::move(cells));
  }
  return heading(title, style) + table.text(style);
}

std::string regions_section(const Result& result, const Style& style) {
  const Table table = regions_table(result);
  return table.empty() ? "" : heading(regions_title(result), style) + table.text(style);
}

std::string pipes_section(const Result& result, const Style& style) {
  std::vector<CycleSplit> splits;
  for (const PipeUsage& usage : result.timing.pipes) splits.push_back(usage.split);
  const SplitColumns split_columns(splits);
  std::vector<Column> columns{{"pipe"}};
  split_columns.add_columns(columns);
  columns.insert(columns.end(), {{"idle", Align::Right}, {"busy", Align::Right}});
  Table table(columns);
  for (const Pipe pipe : kPipes) {
    const PipeUsage& usage = result.timing.pipes[index_of(pipe)];
    if (usage.idle == result.timing.cycles) continue;
    std::vector<Cell> cells{std::string(name_of(pipe))};
    split_columns.add_cells(cells, usage.split);
    cells.push_back(cycles_cell(usage.idle));
    cells.emplace_back(fmt::format("{}%", usage.busy * 100 / result.timing.cycles));
    table.add_row(std::move(cells));
  }
  if (table.empty()) return {};
  const bool averaged = result.program.trace.cores.size() > 1;
  return heading(averaged ? "Cycles by pipe, averaged over the cores" : "Cycles by pipe", style) +
         table.text(style);
}

std::string insertions_section(const Result& result, const Style& style) {
  if (result.insertions.empty()) return {};
  const Trace& trace = result.program.trace;
  const bool with_file = spans_files(trace, executed_sites(result.timing));
  Table table({{"before line", Align::Right}, {"inserted"}, {"count", Align::Right}});
  for (const Insertion& insertion : result.insertions) {
    table.add_row(
        {line_label(trace[insertion.before], with_file), insertion.text, grouped(insertion.count)});
  }
  return heading("Added by auto-sync, and included in the cycles", style) + table.text(style);
}

std::string printed_section(const Result& result) {
  std::string text;
  std::istringstream lines(result.printed);
  for (std::string line; std::getline(lines, line);) text += printable(line) + "\n";
  return text.empty() ? text : text + "\n";
}

}  // namespace

std::string run_text_report(const Result& result, const Style& style) {
  if (!result.ran) return printed_section(result);
  std::string text = printed_section(result) + run_summary(result, style) +
                     wrap(verdict_of(result).sentence) + doubt_text(result);
  text += wrap(traffic_sentence(result));
  if (const std::optional<ChosenTiling>& tiling = result.tiling) {
    text += wrap(
        fmt::format("Its tiling function chose {} with key {}, {}, {} of data and {} of workspace.",
                    printable(tiling->kernel), tiling->key, counted(tiling->blocks, "block"),
                    counted(std::ssize(tiling->data), "byte"), grouped(tiling->workspace.count())));
  }
  for (const auto section : {outputs_section, checks_section, regions_section, lines_section,
                             pipes_section, insertions_section}) {
    text += section(result, style);
  }
  std::vector<std::string> assumed;
  for (const std::size_t index : result.timing.assumptions) {
    assumed.push_back(result.chip.parameters()[index].key);
  }
  return text + assumptions_text(assumed) + caveats_text(caveats_of(result));
}

std::string doubt_text(const Result& result) {
  if (result.timing.cycles == Cycles{}) return "";
  const Estimate estimate = estimate_of(result.timing, result.chip);
  return wrap(fmt::format("Expect {} to {} cycles on a device, and about {:.1f} us for the launch.",
                          grouped(estimate.low().count()), grouped(estimate.high().count()),
                          result.timing.launch_us));
}

std::string traffic_sentence(const Result& result) {
  const Traffic traffic = traffic_of(result);
  const std::string moved =
      traffic.read + traffic.written == Bytes{}
          ? "Its instructions do not touch global memory"
          : fmt::format(
                "It reads {} of global memory ({:.0f}% from L2) and writes {}, at {:.4g} GB/s in "
                "all",
                counted(traffic.read.count(), "byte"), 100 * traffic.l2_hit_share,
                grouped(traffic.written.count()), traffic.gb_per_s);

  return fmt::format("{}. It uses {} of the UB ({}%).", moved,
                     counted(traffic.ub_peak.count(), "byte"), traffic.ub_peak * 100 / kUbBytes);
}

std::string regions_title(const Result& result) {
  return fmt::format("Cycles in flight by region{}; regions may overlap",
                     result.program.trace.cores.size() > 1 ? ", each on its slowest core" : "");
}

Table regions_table(const Result& result) {
  Table table({{.heading = "region", .elastic = true},
               {"count", Align::Right},
               {"cycles", Align::Right},
               {"of the run", Align::Right},
               {}});
  const Cycles run = std::max(result.timing.cycles, Cycles{1});
  for (const RegionCost& region : result.timing.regions) {
    const auto share = [&](int whole) { return (region.cycles * whole + run / 2) / run; };
    table.add_row({region.name,
                   grouped(region.count),
                   grouped(region.cycles),
                   fmt::format("{}%", share(100)),
                   {std::string(share(kRegionBarWidth), '#'), Tone::Note}});
  }
  return table;
}

std::string run_csv(const Result& result) {
  std::vector<Column> columns{{"file"}, {"line"}, {"text"}, {"count"}, {"working"}};
  for (std::size_t index = 0; index < kStallReasonCount; ++index) {
    columns.push_back({std::string(name_of(static_cast<StallReason>(index)))});
  }
  Table table(columns);
  for (const SiteId id : executed_sites(result.timing)) {
    const Site& site = result.program.trace[id];
    const SiteCost& cost = cost_of_site(result.timing, id);
    std::vector<Cell> cells{site.file, std::to_string(site.line), statement_of(site),
                            std::to_string(cost.count), std::to_string(cost.split.working.count())};
    for (const Cycles stall : cost.split.stalls) cells.emplace_back(std::to_string(stall.count()));
    table.add_row(std::move(cells));
  }
  return table.csv();
}

}  // namespace vusim
